//! Cells drawn a mark each, in whatever symbols: `.O.`, `.#.`, `010`, `0 1 0` or `0,1,0`.

mod legend;
mod margins;
mod reading;

pub use reading::read;
