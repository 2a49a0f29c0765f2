//! x
mod analysis;
mod cells;
mod engine;
mod error;
mod format;
mod geometry;
mod library;
mod pattern;
mod render;
mod rule;
mod soup;
mod storage;
#[cfg(test)]
mod testing;
mod text;

pub use analysis::Behaviour;
pub use engine::{Algorithm, Options, Universe};
pub use error::{Error, ErrorKind, Result};
pub use format::Format;
pub use geometry::{Point, Rect, World};
pub use library::Library;
pub use pattern::Pattern;
pub use rule::Rule;
