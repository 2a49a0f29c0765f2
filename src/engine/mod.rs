//! Engines: ways to advance cells. All give the same result, and differ only in what they are fast at.

mod auto;
mod dense;
mod fast;
mod general;
mod hashlife;
mod kernel;
mod ledger;
mod means;
mod options;
mod stride;
mod threads;
mod tiles;
mod trend;
mod universe;

pub use options::{Algorithm, Options};
pub(crate) use stride::Interrupt;
pub(crate) use threads::Threads;
pub use universe::Universe;

#[cfg(test)]
mod tests;
