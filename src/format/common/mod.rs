//! What several formats share.

pub mod comments;
pub mod lines;
pub mod notes;
pub mod options;
pub mod picture;
pub mod rule_remark;
pub mod unpack;
