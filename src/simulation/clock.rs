//! Which generation is due when. It counts from a fixed moment, so a late frame loses no time.

use std::time::{Duration, Instant};

/// The most that a slow engine is expected to make up.
const BACKLOG: Duration = Duration::from_millis(250);
const MEASURING_TIME: Duration = Duration::from_secs(1);

pub struct Clock {
    speed: f64,
    frame_interval: Duration,
    /// A generation, and when it was due.
    anchor: (u64, Instant),
    next_frame: Instant,
    measured_from: (u64, Instant),
    measured_speed: Option<f64>,
}

impl Clock {
    pub fn new(speed: f64, frame_interval: Duration, generation: u64, start: Instant) -> Self {
        let anchor = (generation, start);
        Self { speed, frame_interval, anchor, next_frame: start, measured_from: anchor, measured_speed: None }
    }

    pub fn restart(&mut self, generation: u64, now: Instant) {
        *self = Self::new(self.speed, self.frame_interval, generation, now);
    }

    /// Keeps the part of a generation that has passed, so that a held key cannot stall the clock.
    pub fn set_speed(&mut self, speed: f64, generation: u64, now: Instant) {
        let passed = (self.position(now) - generation.saturating_sub(self.anchor.0) as f64).clamp(0.0, 1.0);
        let start = now.checked_sub(Duration::from_secs_f64(passed / speed)).unwrap_or(now);
        *self = Self::new(speed, self.frame_interval, generation, start);
    }

    fn position(&self, now: Instant) -> f64 {
        now.saturating_duration_since(self.anchor.1).as_secs_f64() * self.speed
    }

    /// At high speed, frames fall on multiples of a power of two: the strides that the engines are best at.
    fn quantum(&self) -> u64 {
        let per_frame = (self.speed * self.frame_interval.as_secs_f64()) as u64;
        if per_frame < 32 { 1 } else { 1 << per_frame.ilog2() }
    }

    /// The generation to run to, if it is time to run.
    pub fn due(&mut self, generation: u64, now: Instant) -> Option<u64> {
        if now < self.next_due(generation) {
            return None;
        }
        let elapsed = now - self.measured_from.1;
        if elapsed >= MEASURING_TIME {
            self.measured_speed = Some(generation.saturating_sub(self.measured_from.0) as f64 / elapsed.as_secs_f64());
            self.measured_from = (generation, now);
        }
        let backlog = BACKLOG.max(2 * self.frame_interval);
        let behind = self.position(now) - generation.saturating_sub(self.anchor.0) as f64;
        if behind > 2.0 + backlog.as_secs_f64() * self.speed {
            self.anchor = (generation, now.checked_sub(backlog).unwrap_or(now));
        }
        self.next_frame = (self.next_frame + self.frame_interval).max(now + self.frame_interval / 2);
        let due = self.anchor.0.saturating_add(self.position(now) as u64);
        Some((due - due % self.quantum()).max(self.after(generation)))
    }

    fn after(&self, generation: u64) -> u64 {
        (generation - generation % self.quantum()).saturating_add(self.quantum())
    }

    pub fn next_due(&self, generation: u64) -> Instant {
        let ahead = self.after(generation).saturating_sub(self.anchor.0) as f64;
        self.next_frame.max(self.anchor.1 + Duration::from_secs_f64((ahead / self.speed).min(1e9)))
    }

    /// The real speed, if it is well short of the one asked for.
    pub fn shortfall(&self) -> Option<f64> {
        self.measured_speed.filter(|&measured| measured < 0.75 * self.speed - 2.0)
    }
}
