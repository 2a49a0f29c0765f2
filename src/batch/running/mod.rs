//! A batch run: `all_patterns` calls `one_pattern`, which follows `each_generation`.

mod all_patterns;
mod destination;
mod each_generation;
mod file_names;
mod one_pattern;
mod request;

pub use request::{Batch, Printing};
