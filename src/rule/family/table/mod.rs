//! Golly's rule files: any rule on the 3×3 square, with up to 256 states, as a `@TABLE` or a `@TREE`.

mod appearance;
mod compile;
mod lookup;
mod matcher;
mod rule;
mod sections;
mod symmetry;
mod transitions;
mod tree;

pub use lookup::Lookup;
pub use rule::TableRule;
pub use sections::RuleText;
