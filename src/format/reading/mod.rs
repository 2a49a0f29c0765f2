//! From a file's bytes to the reader that they are for, through whatever a pattern is wrapped in.

pub mod carried;
mod dispatch;
mod find;
mod wrapping;

pub(crate) use dispatch::{opens_as_pattern, read};
