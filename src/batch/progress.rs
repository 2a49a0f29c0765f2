//! A progress bar on stderr, for runs that turn out to be long.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::engine::{Interrupt, Universe};
use crate::error::Result;
use crate::pattern::Pattern;

const QUIET_TIME: Duration = Duration::from_millis(400);
const REFRESH: Duration = Duration::from_millis(100);

pub struct Progress {
    generations: u64,
    bar: Option<ProgressBar>,
    start: Instant,
}

impl Progress {
    pub fn new(generations: u64, wanted: bool) -> Self {
        let bar = (wanted && std::io::stderr().is_terminal()).then(|| {
            let template = "[{wide_bar}] {percent}%  generation {human_pos} of {human_len}, {eta} left";
            let style = ProgressStyle::with_template(template).expect("the template is valid").progress_chars("=> ");
            ProgressBar::with_draw_target(Some(generations), ProgressDrawTarget::stderr())
                .with_style(style)
                .with_finish(ProgressFinish::AndClear)
        });
        Self { generations, bar, start: Instant::now() }
    }

    pub fn show(&self, generation: u64) {
        if let Some(bar) = self.bar.as_ref().filter(|_| self.start.elapsed() > QUIET_TIME) {
            bar.set_position(generation);
        }
    }

    /// Runs to the end, and returns the last generation.
    pub fn advance(&self, mut universe: Universe) -> Result<Pattern> {
        while universe.generation() < self.generations {
            let interrupt = self.bar.as_ref().map_or(Interrupt::default(), |_| Interrupt::after(REFRESH));
            let outcome = universe.run_to(self.generations, &interrupt);
            outcome.map_err(|error| {
                error.during(format_args!("stopped at generation {}", crate::text::grouped(universe.generation())))
            })?;
            self.show(universe.generation());
        }
        Ok(universe.pattern())
    }
}
