//! Whether a pattern is still dying down. HashLife loses on such chaos, and tiles are about to speed up.

/// The generation of the first look. Each later one comes half as many generations again.
const FIRST_LOOK: u64 = 8;
/// A pattern is settling if it keeps less than these shares of its cells or of its work from one look to the next.
const CELLS_KEPT: f64 = 0.94;
const WORK_KEPT: f64 = 0.8;

/// How much there is of a pattern. Unlike times, these do not vary with the machine's load.
#[derive(Clone, Copy)]
pub struct Look {
    pub population: u128,
    pub awake_patches: usize,
}

#[derive(Default)]
pub struct Trend {
    generation: u64,
    next_look: u64,
    last: Option<Look>,
    is_steady: bool,
}

impl Trend {
    /// Notes some generations, and looks at the pattern if that is due.
    pub fn note(&mut self, generations: u64, look: impl FnOnce() -> Look) {
        self.generation = self.generation.saturating_add(generations);
        if self.generation < self.next_look.max(FIRST_LOOK) {
            return;
        }
        self.next_look = self.generation.saturating_add(self.generation / 2);
        let now = look();
        self.is_steady = self.last.replace(now).is_some_and(|last| {
            now.population as f64 >= CELLS_KEPT * last.population as f64
                && now.awake_patches as f64 >= WORK_KEPT * last.awake_patches as f64
        });
    }

    /// False until two looks have shown that the pattern holds its own or grows.
    pub fn is_steady(&self) -> bool {
        self.is_steady
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a pattern of some size at each generation counts as steady at generation 1,000.
    fn is_steady(size_at: impl Fn(f64) -> f64) -> bool {
        let mut trend = Trend::default();
        for generation in 1..=1000 {
            let population = size_at(generation.into()) as u128;
            trend.note(1, || Look { population, awake_patches: 100 });
        }
        trend.is_steady()
    }

    #[test]
    fn guns_and_ash_are_steady_and_a_young_soup_is_not() {
        assert!(is_steady(|generation| 36.0 + generation / 6.0));
        assert!(is_steady(|_| 30_000.0));
        assert!(!is_steady(|generation| 500_000.0 / generation.cbrt()));
    }
}
