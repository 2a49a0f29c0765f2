//! Searches small random RGB seeds for periodic objects of more than one species.
//!
//! `cargo run --release --example search -- [SEEDS] [FIRST]` prints the first object of each period, and every
//! spaceship, as a library entry. A seed counts if all that it leaves behind repeats together.

use std::collections::HashSet;

use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};
use rglife::{Algorithm, Behaviour, Format, Options, Pattern, Point, Rule, Universe, World};

const SETTLING_TIME: u64 = 192;
const LONGEST_PERIOD: u64 = 64;
/// Past this a seed has exploded, as most with three species do.
const MOST_CELLS: u128 = 150;

/// A patch up to 6 cells a side: as it is, mirrored, or mirrored both ways. Most known spaceships have a mirror.
fn seed(number: u64) -> rglife::Result<Pattern> {
    let mut random = Pcg64::seed_from_u64(number);
    let mut below = |limit: u64| (random.next_u64() % limit) as i64;
    let (width, height, mirrors, gap, species) = (2 + below(5), 2 + below(5), below(3), below(2), 2 + below(2));
    let mut cells = Vec::new();
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let state = (below(2) * (1 + below(species as u64))) as u8;
        let images = [(x, y), (-x - gap, y), (x, -y - gap), (-x - gap, -y - gap)];
        cells.extend(images[..1 << mirrors].iter().map(|&(x, y)| (Point::new(x, y), state)));
    }
    Pattern::from_cells(Rule::RGB, World::Plane, cells)
}

/// What a seed settles into, unless it explodes or is left with one species.
fn settled(seed: &Pattern) -> rglife::Result<Option<Pattern>> {
    let mut universe = Universe::with_options(seed, Options::default().algorithm(Algorithm::Tiles))?;
    while universe.generation() < SETTLING_TIME {
        universe.advance(16)?;
        let pattern = universe.pattern();
        if pattern.population() > MOST_CELLS
            || pattern.species().into_iter().flatten().filter(|&count| count > 0).count() < 2
        {
            return Ok(None);
        }
    }
    Ok(Some(universe.pattern()))
}

/// Two ships that never touch are no discovery, so some cell must have a neighbour of another species.
fn species_touch(pattern: &Pattern) -> rglife::Result<bool> {
    let mut touch = false;
    pattern.for_each_cell(|at, state| {
        let other = |n: i64| pattern.state_at(Point::new(at.x + n % 3 - 1, at.y + n / 3 - 1));
        touch |= (0..9).any(|n| ![0, state].contains(&other(n)));
    })?;
    Ok(touch)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let argument = |index, default| std::env::args().nth(index).map_or(Ok(default), |text| text.parse::<u64>());
    let (count, first) = (argument(1, 100_000)?, argument(2, 0)?);
    let (mut periods, mut spaceships) = (HashSet::new(), 0);
    for number in first..first + count {
        let Some(object) = settled(&seed(number)?)? else { continue };
        if !species_touch(&object)? {
            continue;
        }
        let behaviour = Behaviour::within(&object, LONGEST_PERIOD);
        let is_news = match behaviour {
            Behaviour::StillLife { since: 0 } => periods.insert(1),
            Behaviour::Oscillator { period, since: 0 } => periods.insert(period),
            Behaviour::Spaceship { since: 0, .. } => {
                spaceships += 1;
                true
            }
            _ => false,
        };
        if is_news {
            let mut entry = Vec::new();
            object.write(Format::Toml, &mut entry)?;
            println!("# {behaviour}\n{}", String::from_utf8(entry)?.replacen("Untitled", &format!("Seed {number}"), 1));
        }
    }
    eprintln!("{count} seeds gave {} periods and {spaceships} spaceships", periods.len());
    Ok(())
}
