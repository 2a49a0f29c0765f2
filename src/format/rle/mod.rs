//! Run-length encoded patterns, with Golly's extensions: many states, `#CXRLE` and world suffixes.

pub mod header;
pub mod headless;
mod reading;
pub mod runs;

pub use reading::{OTHERS_NOTICE, read, read_at, write, write_cells};
