//! The accounts by which `auto` chooses its engine, all in seconds.
//!
//! Tiles run first, and set the pace to beat. HashLife is then lent some time: each jump earns by what tiles would
//! have taken for it, and costs what it took. It runs for as long as it stays in credit. Until a machine has been
//! through its period it looks just like chaos, so the loans are few and large, and together a fixed share of the run.

/// The share of the time on tiles, past and to come, that may be lent.
const SHARE_TO_LEND: f64 = 1.0 / 8.0;
/// After a trial, the time on tiles must grow by this factor before the next.
const BACK_OFF: f64 = 2.5;
/// HashLife's first few jumps always lose, so a trial shorter than this would tell nothing.
const LEAST_LOAN: f64 = 0.002;
/// The most that is lent on the strength of a long way ahead alone.
const MOST_FIRST_LOAN: f64 = 0.05;
/// A guess at the time for a generation of one tile of Life, until one has been measured.
const TILE_TIME: f64 = 7e-9;
/// About the time to move one patch to HashLife and back.
const MOVING_TIME: f64 = 1e-6;
/// The most that HashLife earns for each second that tiles would take. With a long way to go it is paid over the odds,
/// since it can lose only a few times over but may win without limit.
const HIGHEST_WAGE: f64 = 2.0;
/// A few generations take nearly as long as a full stride.
const SHORTEST_STRIDE: u64 = 4;

pub struct Ledger {
    /// The time that a generation takes on tiles.
    pace: f64,
    /// The strides since tiles last took over. The first two wake everything, so they are slower than the rest.
    strides: u64,
    /// The time spent on tiles so far, and the total at which HashLife is next tried.
    spent: f64,
    next_trial: f64,
    lent: f64,
    wage: f64,
}

impl Ledger {
    /// `cost` is how many times as long as Life the rule takes.
    pub fn new(tiles: u128, cost: usize) -> Self {
        let pace = tiles as f64 * cost as f64 * TILE_TIME;
        Self { pace, strides: 0, spent: 0.0, next_trial: 0.0, lent: 0.0, wage: HIGHEST_WAGE }
    }

    /// The time that tiles would take for some generations.
    fn on_tiles(&self, generations: u64) -> f64 {
        generations.max(SHORTEST_STRIDE) as f64 * self.pace
    }

    fn pay_for(&self, generations: u64) -> f64 {
        self.wage * self.on_tiles(generations)
    }

    pub fn note_tiles_start(&mut self) {
        self.strides = 0;
    }

    pub fn note_tile_stride(&mut self, generations: u64, time: f64) {
        let pace = time / generations.max(SHORTEST_STRIDE) as f64;
        // A stride that was slowed by chance must not count for much.
        self.pace = if self.strides <= 2 { pace } else { 0.75 * self.pace + 0.25 * pace.min(2.0 * self.pace) };
        self.strides += 1;
        self.spent += time;
    }

    /// The loan for a trial on a board of so many patches, with some generations to go; `None` if none is worth making.
    pub fn offer(&self, patches: usize, generations: u64) -> Option<f64> {
        let ahead = self.on_tiles(generations);
        let moving = patches as f64 * MOVING_TIME;
        let unlent = SHARE_TO_LEND * (self.spent + ahead) - self.lent;
        let loan = unlent.min(ahead / 4.0).min(MOST_FIRST_LOAN + 6.0 * (self.spent + moving));
        (self.spent >= self.next_trial && loan >= LEAST_LOAN.max(2.0 * moving)).then_some(loan)
    }

    /// Starts a trial.
    pub fn lend(&mut self, loan: f64, generations: u64) {
        let spent = self.spent.max(LEAST_LOAN);
        self.lent += loan;
        self.next_trial = spent * BACK_OFF;
        self.wage = (1.0 + self.on_tiles(generations) / spent / 32.0).min(HIGHEST_WAGE);
    }

    /// The credit of a pattern that comes as a tree, which is a sign that it suits HashLife.
    pub fn credit_for_tree(&self) -> f64 {
        0.01 + self.on_tiles(512)
    }

    /// Old gains are capped, or they would excuse a pattern that has turned to chaos for ever.
    fn most_credit(&self) -> f64 {
        1.0 + self.on_tiles(1024) + self.spent
    }
}

/// HashLife's side of the accounts.
pub struct Trial {
    credit: f64,
    /// The time that has gone into the jump in hand.
    invested: f64,
    /// The time that a generation took in the last jump, and in the one before.
    pace: f64,
    earlier_pace: f64,
}

impl Trial {
    pub fn new(credit: f64) -> Self {
        Self { credit, invested: 0.0, pace: f64::INFINITY, earlier_pace: f64::INFINITY }
    }

    /// The time left for a jump of so many generations.
    pub fn time_for(&self, generations: u64, ledger: &Ledger) -> f64 {
        self.credit + ledger.pay_for(generations) - self.invested
    }

    /// Notes some time, in which a jump either finished or was interrupted with no generations done.
    pub fn note(&mut self, generations: u64, time: f64, ledger: &Ledger) {
        self.invested += time;
        if generations > 0 {
            let took = std::mem::take(&mut self.invested);
            self.credit = (self.credit + ledger.pay_for(generations) - took).min(ledger.most_credit());
            self.earlier_pace = std::mem::replace(&mut self.pace, took / generations as f64);
        }
    }

    /// Whether to give up rather than go on with a jump of so many generations. One that is cut short gains nothing.
    pub fn is_lost(&self, generations: u64, ledger: &Ledger) -> bool {
        let is_learning = self.pace <= 0.7 * self.earlier_pace;
        // A machine runs at a steady small loss until it has been through its period once. Chaos loses heavily.
        let is_chaos = !is_learning && self.pace > 2.0 * ledger.wage * ledger.pace;
        let expected = if is_chaos { self.pace * generations as f64 - self.invested } else { 0.0 };
        self.credit <= 0.0 || self.time_for(generations, ledger) <= expected.max(0.0)
    }
}
