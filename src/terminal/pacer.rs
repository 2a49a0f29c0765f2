//! Decides when the link has room for another frame.
//!
//! SSH buffers megabytes, so a write that returns says nothing. Instead each frame ends with a question, and the
//! terminal's answer shows that it has been seen. Enough is kept in flight to fill the link, and no more.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// How long a frame may wait in buffers, beyond the link's own latency.
const QUEUE_TIME: f64 = 0.1;
const LEAST_WINDOW: usize = 3000;
const MOST_FRAMES: usize = 40;
/// A terminal that has not answered by then is taken never to.
const FIRST_ANSWER: Duration = Duration::from_millis(1200);
/// What is sent to such a terminal: about one megabit a second.
const BLIND_BYTES_A_SECOND: f64 = 115_000.0;
/// After this long with no answer, one may have been lost.
const STALL: Duration = Duration::from_secs(3);

/// The longest that frames go with no question, where they may share one.
const UNASKED_TIME: Duration = Duration::from_millis(250);

/// The time that a smaller frame takes is mostly noise.
const LEAST_SAMPLE: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// Where is the cursor? The usual question.
    Cursor,
    /// Are you there? Its answer differs, so it settles all questions before it, answered or not.
    Status,
}

struct InFlight {
    query: Query,
    sent: Instant,
    bytes: usize,
    /// The bytes of the frames just before it that had no question of their own.
    unasked: usize,
    /// Its own bytes and those ahead of it when it was sent.
    queued: usize,
}

pub struct Pacer {
    in_flight: VecDeque<InFlight>,
    /// The shortest round trip, once there has been one.
    latency: Option<Duration>,
    window: usize,
    last_frame: usize,
    /// The bytes sent since the last question, and when that was.
    unasked: usize,
    last_question: Instant,
    started: Instant,
    /// When the bytes sent so far will have crossed a link that cannot be measured.
    blind_until: Instant,
    /// When to stop waiting for an answer, and how long the wait after that is.
    stalled_at: Instant,
    patience: Duration,
    last_answer: Instant,
    /// The bytes of the latest frames and the seconds that they took to cross, with older ones counting for less.
    crossed: (f64, f64),
}

impl Pacer {
    pub fn new(now: Instant) -> Self {
        Self {
            in_flight: VecDeque::new(),
            latency: None,
            window: LEAST_WINDOW,
            last_frame: 0,
            unasked: 0,
            last_question: now,
            started: now,
            blind_until: now,
            stalled_at: now + STALL,
            patience: STALL,
            last_answer: now,
            crossed: (0.0, 0.0),
        }
    }

    /// The bytes a second that the link and the terminal have been taking, once that is known.
    pub fn rate(&self, now: Instant) -> Option<f64> {
        let (bytes, seconds) = self.crossed;
        if self.is_blind(now) { Some(BLIND_BYTES_A_SECOND) } else { (bytes > 0.0).then(|| bytes / seconds.max(1e-4)) }
    }

    fn queued(&self) -> usize {
        self.unasked + self.in_flight.iter().map(|frame| frame.unasked + frame.bytes).sum::<usize>()
    }

    fn is_blind(&self, now: Instant) -> bool {
        self.latency.is_none() && now >= self.started + FIRST_ANSWER
    }

    /// When the next frame may go, unless an answer comes sooner.
    pub fn ready_at(&self, now: Instant) -> Instant {
        let queued = self.queued();
        if self.latency.is_none() {
            self.blind_until
        } else if self.in_flight.len() < MOST_FRAMES
            && (self.in_flight.is_empty() || queued < LEAST_WINDOW || queued + self.last_frame <= self.window)
        {
            now
        } else {
            self.stalled_at
        }
    }

    /// Notes a frame that is about to be sent with no question, if the link has room to spare. Says whether it has.
    pub fn send_unasked(&mut self, bytes: usize, now: Instant) -> bool {
        let has_room = self.latency.is_some() && self.queued() + 2 * bytes <= self.window;
        let is_unasked = has_room && now < self.last_question + UNASKED_TIME;
        if is_unasked {
            self.unasked += bytes;
            self.last_frame = bytes;
        }
        is_unasked
    }

    /// Notes a frame that is about to be sent, and appends its question.
    pub fn send(&mut self, frame: &mut Vec<u8>, now: Instant) {
        self.blind_until =
            self.blind_until.max(now) + Duration::from_secs_f64(frame.len() as f64 / BLIND_BYTES_A_SECOND);
        self.last_frame = frame.len();
        if self.is_blind(now) {
            return;
        }
        let stalled = !self.in_flight.is_empty() && now >= self.stalled_at;
        if stalled || self.in_flight.is_empty() {
            self.patience = if stalled { self.patience.saturating_mul(2) } else { STALL };
            self.stalled_at = now + self.patience;
        }
        let query = if stalled { Query::Status } else { Query::Cursor };
        let queued = self.queued() + frame.len();
        let unasked = std::mem::take(&mut self.unasked);
        self.in_flight.push_back(InFlight { query, sent: now, bytes: frame.len(), unasked, queued });
        self.last_question = now;
        frame.extend(if stalled { b"\x1b[5n" } else { b"\x1b[6n" });
    }

    pub fn answered(&mut self, query: Query, now: Instant) {
        let Some(index) = self.in_flight.iter().position(|frame| frame.query == query) else { return };
        let Some(frame) = self.in_flight.drain(..=index).next_back() else { return };
        let round_trip = (now - frame.sent).max(Duration::from_micros(100));
        let latency = self.latency.map_or(round_trip, |latency| latency.min(round_trip));
        // What crossed in that round trip, scaled to the round trip that is wanted. It grows gently, as small frames mislead.
        let fitting = frame.queued as f64 * (latency.as_secs_f64() + QUEUE_TIME) / round_trip.as_secs_f64();
        self.window = (fitting as usize).min(2 * frame.queued + LEAST_WINDOW);
        if self.latency.is_some() && frame.bytes >= LEAST_SAMPLE && query == Query::Cursor {
            // It began to cross when it got there, or when the one before it had.
            let took = now.saturating_duration_since(self.last_answer.max(frame.sent + latency));
            self.crossed = (0.7 * self.crossed.0 + frame.bytes as f64, 0.7 * self.crossed.1 + took.as_secs_f64());
        }
        self.latency = Some(latency);
        self.stalled_at = now + self.patience;
        self.last_answer = now;
    }

    /// Until when answers are worth waiting for, so that none is left for the shell to read.
    pub fn awaited_until(&self) -> Option<Instant> {
        let until = if self.latency.is_some() { self.stalled_at } else { self.started + FIRST_ANSWER };
        (!self.in_flight.is_empty()).then_some(until)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ten seconds of wanting 30 frames a second over a modelled link: frames sent, and the longest any took to arrive.
    fn stream(
        frame_bytes: usize,
        bytes_a_second: f64,
        latency_ms: u64,
        answers: impl Fn(usize) -> bool,
    ) -> (usize, Duration) {
        stream_asking(frame_bytes, bytes_a_second, latency_ms, answers, false)
    }

    fn stream_asking(
        frame_bytes: usize,
        bytes_a_second: f64,
        latency_ms: u64,
        answers: impl Fn(usize) -> bool,
        sparingly: bool,
    ) -> (usize, Duration) {
        let start = Instant::now();
        let mut pacer = Pacer::new(start);
        let mut replies = VecDeque::new();
        let mut link_free = start;
        let mut sent = 0;
        let mut slowest = Duration::ZERO;
        let mut wanted = start;
        for now in (0..10_000).map(|ms| start + Duration::from_millis(ms)) {
            while let Some((_, query)) = replies.pop_front_if(|(due, _)| *due <= now) {
                pacer.answered(query, now);
            }
            if now >= wanted && now >= pacer.ready_at(now) {
                let mut frame = vec![b' '; if now == start { 0 } else { frame_bytes }];
                if !sparingly || !pacer.send_unasked(frame.len(), now) {
                    pacer.send(&mut frame, now);
                }
                link_free = link_free.max(now) + Duration::from_secs_f64(frame.len() as f64 / bytes_a_second);
                let arrival = link_free + Duration::from_millis(latency_ms);
                let query =
                    [(b"6n", Query::Cursor), (b"5n", Query::Status)].into_iter().find(|query| frame.ends_with(query.0));
                replies.extend(query.filter(|_| answers(sent)).map(|query| (arrival, query.1)));
                sent += 1;
                slowest = slowest.max(arrival - now);
                wanted = now + Duration::from_millis(33);
            }
        }
        (sent, slowest)
    }

    #[test]
    fn a_slow_link_is_kept_busy_but_not_flooded() {
        let (sent, slowest) = stream(35_000, 125_000.0, 50, |_| true);
        assert!(sent >= 28 && slowest < Duration::from_millis(500), "{sent} frames, {slowest:?}");
    }

    #[test]
    fn latency_and_silence_do_not_cap_small_frames() {
        assert!(stream(1500, 1e6, 150, |_| true).0 > 280);
        assert!(stream(1500, 1e6, 150, |_| false).0 > 280);
    }

    #[test]
    fn a_silent_terminal_on_a_slow_link_is_not_flooded() {
        assert!(stream(35_000, 125_000.0, 50, |_| false).1 < Duration::from_millis(500));
    }

    #[test]
    fn frames_share_a_question_on_a_fast_link_and_still_do_not_flood_a_slow_one() {
        let questions = std::cell::Cell::new(0);
        let (sent, _) = stream_asking(1500, 1e7, 5, |_| questions.replace(questions.get() + 1) < usize::MAX, true);
        assert!(sent > 280 && questions.get() < sent / 5, "{sent} frames, {questions:?}");
        for frame_bytes in [1500, 6000, 35_000] {
            let (sent, slowest) = stream_asking(frame_bytes, 125_000.0, 50, |_| true, true);
            assert!(sent >= 28 && slowest < Duration::from_millis(600), "{frame_bytes}: {sent} frames, {slowest:?}");
        }
    }

    #[test]
    fn a_lost_answer_does_not_freeze_the_picture() {
        assert!(stream(35_000, 1e7, 1, |frame| !(5..=6).contains(&frame)).0 > 150);
    }
}
