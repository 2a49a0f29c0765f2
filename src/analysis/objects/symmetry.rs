//! The turns, reflections and changes of colour that leave a rule as it is, and how far it reaches.

use crate::rule::Rule;

/// A turn or reflection of the lattice: `[a, b, c, d]` takes (x, y) to (ax + by, cx + dy).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn(pub [i8; 4]);

impl Turn {
    pub const NONE: Self = Self([1, 0, 0, 1]);
    pub const QUARTER: Self = Self([0, -1, 1, 0]);
    pub const HALF: Self = Self([-1, 0, 0, -1]);
    pub const THREE_QUARTERS: Self = Self([0, 1, -1, 0]);
    pub const LEFT_TO_RIGHT: Self = Self([-1, 0, 0, 1]);
    pub const TOP_TO_BOTTOM: Self = Self([1, 0, 0, -1]);
    pub const DIAGONAL: Self = Self([0, 1, 1, 0]);
    pub const ANTIDIAGONAL: Self = Self([0, -1, -1, 0]);

    pub const SQUARE: [Self; 8] = [
        Self::NONE,
        Self::QUARTER,
        Self::HALF,
        Self::THREE_QUARTERS,
        Self::LEFT_TO_RIGHT,
        Self::TOP_TO_BOTTOM,
        Self::DIAGONAL,
        Self::ANTIDIAGONAL,
    ];

    /// A hexagonal cell's neighbours are the square one's without the north-east and the south-west.
    const SIXTH: Self = Self([1, -1, 1, 0]);

    pub fn apply(self, x: i32, y: i32) -> (i32, i32) {
        let [a, b, c, d] = self.0.map(i32::from);
        (a * x + b * y, c * x + d * y)
    }

    fn then(self, next: Self) -> Self {
        let [a, b, c, d] = self.0;
        let [e, f, g, h] = next.0;
        Self([e * a + f * c, e * b + f * d, g * a + h * c, g * b + h * d])
    }
}

/// The turns under which a pattern has the same future, turned. The first is [`Turn::NONE`].
pub fn turns(rule: Rule) -> Vec<Turn> {
    let mut turns = Turn::SQUARE.to_vec();
    if rule.is_hexagonal() {
        let rotations = std::iter::successors(Some(Turn::NONE), |turn| Some(turn.then(Turn::SIXTH))).take(6);
        turns = rotations.flat_map(|turn| [turn, turn.then(Turn::DIAGONAL)]).collect();
    }
    turns.retain(|&turn| turn == Turn::NONE || rule.is_symmetric_under(turn.0.map(i64::from)));
    turns
}

/// The greatest distance, in rows or columns, at which two cells can both affect a third.
pub fn gap(rule: Rule) -> i32 {
    2 * rule.reach() as i32
}

/// The offsets of a cell's neighbours, and of the cell itself.
pub fn neighbourhood(rule: Rule) -> Vec<(i32, i32)> {
    let neighbours = rule.neighbour_offsets().into_iter().map(|(x, y)| (x as i32, y as i32));
    neighbours.chain([(0, 0)]).collect()
}

/// The new state for each state, for each way of moving the species along their food chain. The first moves none.
pub fn recolourings(rule: Rule) -> Vec<Vec<u8>> {
    let mut states: Vec<u8> = (0..rule.states()).map(|state| state as u8).collect();
    let mut all = vec![states.clone()];
    for _ in 1..rule.food_chain().len() {
        let before = states.clone();
        for &(predator, prey) in rule.food_chain() {
            states[usize::from(predator)] = before[usize::from(prey)];
        }
        all.push(states.clone());
    }
    all
}
