//! Prints the RGB rule for Golly: `cargo run --example golly_rule > RGBLife.rule`.

mod tree;

fn main() {
    print!("{}", tree::rule_file());
}
