//! Boards as rows of letters, for pipes and dumb terminals.

pub mod boards;
pub mod talk_text;
pub mod text_view;
