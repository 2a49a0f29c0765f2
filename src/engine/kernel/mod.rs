//! The bit-sliced kernels under the fast engines. An engine only gathers cells for them.

mod band;
mod bytewise;
mod choice;
mod circuit;
mod compiled;
mod food_chain;
mod interface;
mod program;
mod width;
mod window;
mod word;

pub use band::Layout;
pub use choice::for_rule;
pub use interface::{BandKernel, Kernel, Steps};
pub use width::{OnWords, Width};
pub use window::{Aligned, Shape, Windows};
pub use word::{MOST_LANES, Word};
