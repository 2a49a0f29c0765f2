//! Generations as pictures: one PNG, a PNG for each, or a GIF.

pub mod film;
pub mod frames;
mod run;
pub mod still;

pub use run::Run;
