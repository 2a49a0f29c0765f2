//! `--search`: the census of many soups, printed and saved.

mod finds;
mod report;
mod request;

pub use request::SearchRequest;
