//! Steps a library pattern and prints each generation: `cargo run --example step -- Toad`.

use rglife::{Library, Point, Universe};

fn main() -> rglife::Result<()> {
    let name = std::env::args().nth(1).unwrap_or("Glider".to_owned());
    let mut universe = Universe::new(&Library::built_in().get(&name)?)?;
    for _ in 0..5 {
        let pattern = universe.pattern();
        println!("{}, generation {}", pattern.name(), universe.generation());
        let Some(bounds) = pattern.bounds() else { break };
        let Point { x: left, y: top } = bounds.top_left();
        for y in (top..).take(bounds.height() as usize) {
            let cell = |x| if pattern.state_at(Point::new(x, y)) == 0 { " ." } else { " O" };
            println!("{}", (left..).take(bounds.width() as usize).map(cell).collect::<String>());
        }
        universe.advance(1)?;
    }
    Ok(())
}
