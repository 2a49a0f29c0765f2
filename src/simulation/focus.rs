//! The part of a pattern worth following: all of it but the small ships that are leaving it.

use rustc_hash::FxHashSet;

use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;

/// The population and the sides of a glider, and of the two phases of a lightweight spaceship.
const ESCAPEES: [(usize, [u64; 2]); 3] = [(5, [3, 3]), (9, [4, 5]), (12, [4, 5])];
/// On a larger pattern this would cost more than a step, and the escapees are lost in the whole anyway.
const MOST_CELLS: u128 = 4000;
/// A core lower than this is shown with some of what leaves it, such as a gun's stream.
const ROOMY_HEIGHT: u64 = 32;

pub fn of(pattern: &Pattern) -> Option<Rect> {
    let mut unvisited = FxHashSet::default();
    if pattern.world.area().is_none() && pattern.population() <= MOST_CELLS {
        pattern.for_each_cell(|point, _| unvisited.extend([point])).ok()?;
    }
    let mut core = None;
    for first in Vec::from_iter(unvisited.iter().copied()) {
        let Some((population, bounds)) = take_object(first, &mut unvisited) else { continue };
        let sides = [bounds.width().min(bounds.height()), bounds.width().max(bounds.height())];
        core = Rect::around([core, Some(bounds).filter(|_| !ESCAPEES.contains(&(population, sides)))]);
    }
    let Some(core) = core else { return pattern.bounds() };
    core.grown(ROOMY_HEIGHT.saturating_sub(core.height()) as i64).intersection(pattern.bounds()?)
}

/// Removes the cells that are linked to `first` by gaps of at most one cell, and gives their number and bounds.
fn take_object(first: Point, unvisited: &mut FxHashSet<Point>) -> Option<(usize, Rect)> {
    let mut pending = vec![unvisited.take(&first)?];
    let (mut population, mut bounds) = (0, Rect::sized(first, 1, 1));
    while let Some(cell) = pending.pop().map(|point| Rect::sized(point, 1, 1)) {
        (population, bounds) = (population + 1, bounds.union(cell));
        pending.extend(cell.grown(2).points().filter(|near| unvisited.remove(near)));
    }
    Some((population, bounds))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::built_in;

    #[test]
    fn escaped_gliders_are_left_out_but_a_lone_one_is_followed() {
        for (name, widest) in [("R-pentomino", 120), ("Glider Gun", 64)] {
            let mut universe = crate::Universe::new(&built_in(name)).unwrap();
            for _ in 0..1500 {
                universe.advance(1).unwrap();
                assert!(of(&universe.pattern()).unwrap().width() < widest, "{name} at {}", universe.generation());
            }
            assert!(universe.pattern().bounds().unwrap().width() > 350);
        }
        assert_eq!(of(&built_in("Glider")), built_in("Glider").bounds());
    }
}
