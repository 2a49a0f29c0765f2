//! The part of a pattern worth following: all of it but the small ships that have left it.

use rustc_hash::FxHashMap;

use crate::cells::Census;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;

/// The populations of one glider, of two, and of a lightweight spaceship. Common ash has none of them but the first.
const ESCAPEES: [u128; 4] = [5, 10, 9, 12];
/// Cells further apart than this are separate objects.
const GAP: i64 = 14;
/// On a larger pattern the escapees are lost in the whole anyway.
const MOST_CELLS: u128 = 20_000;

pub fn of(pattern: &Pattern) -> Option<Rect> {
    let small = pattern.world.area().is_none() && pattern.population() <= MOST_CELLS;
    let Some(tiles) = small.then(|| pattern.cells.tiles(16 << 20).ok()).flatten() else { return pattern.bounds() };
    let mut unvisited: FxHashMap<Point, Census> = tiles.iter().map(|(key, _)| key).zip(tiles.censuses()).collect();
    let mut focus = None;
    for (first, _) in tiles.iter() {
        let mut pending: Vec<_> = unvisited.remove_entry(&first).into_iter().collect();
        let mut object = Census::default();
        while let Some((key, part)) = pending.pop() {
            object = object.plus(part);
            for key in (0..9).map(|n| Point::new(key.x + n % 3 - 1, key.y + n / 3 - 1)) {
                let near = || unvisited.get(&key)?.bounds?.intersection(part.bounds?.grown(GAP));
                pending.extend(near().and_then(|_| unvisited.remove_entry(&key)));
            }
        }
        focus = Rect::around([focus, object.bounds.filter(|_| !ESCAPEES.contains(&object.population))]);
    }
    focus.or(pattern.bounds())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::built_in;

    #[test]
    fn escaped_gliders_are_left_out_but_a_lone_one_is_followed() {
        let mut universe = crate::Universe::new(&built_in("R-pentomino")).unwrap();
        universe.advance(3000).unwrap();
        assert!(universe.pattern().bounds().unwrap().width() > 1000);
        assert!(of(&universe.pattern()).unwrap().width() < 120);
        assert_eq!(of(&built_in("Glider")), built_in("Glider").bounds());
    }
}
