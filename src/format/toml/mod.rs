//! The library's own format: TOML, one table a pattern.

mod claim_limits;
mod reading;
mod tokens;
pub mod writing;

pub use reading::{is_document, is_table_header, read};
