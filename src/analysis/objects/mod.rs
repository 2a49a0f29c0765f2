//! A few cells alone on the plane: how they repeat and move, which objects they are, and what those are called.

pub mod apgcode;
pub mod field_guide;
pub mod kind;
pub mod names;
pub mod orbit;
mod separation;
pub mod shape;
pub mod symmetry;
pub mod trajectory;
mod wechsler;
