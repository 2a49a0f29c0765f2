//! When the pattern or slide in play has had its turn.

use std::time::{Duration, Instant};

use super::pace::reading_time;
use super::talk::Slide;
use crate::simulation::Snapshot;

/// How long the last generation of a pattern stays in view, that of a slide, and an error.
const LINGER: Duration = Duration::from_millis(300);
const SLIDE_LINGER: Duration = Duration::from_secs(2);
const ERROR_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, Default)]
pub struct Turn {
    /// The generation that it must reach.
    pub length: Option<u64>,
    /// The time until which a slide stays, whatever generation it has reached.
    stays_until: Option<Instant>,
    pub held: bool,
    pub ends_at: Option<Instant>,
}

impl Turn {
    pub fn of_pattern(length: Option<u64>) -> Self {
        Self { length, ..Self::default() }
    }

    /// Left to itself, a slide stays until it has been read and has reached its stop.
    pub fn of_slide(slide: &Slide, now: Instant) -> Self {
        let to_read = reading_time(&slide.staging.caption.join(" ")).max(2 * SLIDE_LINGER);
        let waits_for_stop = slide.stay.is_none() && !slide.directions.paused;
        Self {
            length: slide.directions.stop.filter(|_| waits_for_stop),
            stays_until: Some(now + slide.stay.unwrap_or(to_read)),
            ..Self::default()
        }
    }

    pub fn has_run(&self, snapshot: &Snapshot) -> bool {
        Some(snapshot.generation) >= self.length || snapshot.fault.is_some()
    }

    /// Lets the last generation stay in view for a moment, and says whether that is over.
    pub fn linger(&mut self, snapshot: &Snapshot, now: Instant) -> bool {
        let linger = match (self.length, self.stays_until) {
            _ if snapshot.fault.is_some() => ERROR_TIME,
            (Some(_), Some(_)) => SLIDE_LINGER,
            _ => LINGER,
        };
        self.ends_at.get_or_insert((now + linger).max(self.stays_until.unwrap_or(now)));
        self.ends_at.take_if(|at| *at <= now).is_some()
    }
}
