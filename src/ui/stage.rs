//! One simulation as the UI sees it: its latest frame, and a camera that follows it.

use super::event::{Effect, Track};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::render::{Ageing, Camera, Canvas, Zoom};
use crate::rule::Rule;
use crate::simulation::{Command, Frame};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follow {
    /// Pans and zooms to keep the pattern in view.
    Fit,
    /// Pans, at the zoom that the user chose.
    Track,
    Off,
}

pub struct Stage {
    track: Track,
    pub frame: Frame,
    pub camera: Camera,
    pub follow: Follow,
    pub ageing: Ageing,
    /// The canvas and world that the camera was last fitted to; `None` to fit it again.
    fitted: Option<(Canvas, Option<Rect>)>,
    /// The serial numbers of the last command, the last load, and the last command that made older frames false.
    serial: u64,
    load: u64,
    barrier: u64,
}

impl Stage {
    pub fn new(track: Track) -> Self {
        let frame = Frame::of(Pattern::blank("", Rule::LIFE));
        let (camera, ageing) = Default::default();
        Self { track, frame, camera, follow: Follow::Fit, ageing, fitted: None, serial: 0, load: 0, barrier: 0 }
    }

    pub fn command(&mut self, command: Command) -> Effect {
        self.serial += 1;
        match &command {
            Command::Load(_) => (self.load, self.barrier) = (self.serial, self.serial),
            // An edit shows at once, and the next edit builds on it.
            Command::Replace(generation, pattern) => {
                self.barrier = self.serial;
                self.frame = Frame { load: self.load, generation: *generation, ..Frame::of(*pattern.clone()) };
            }
            _ => {}
        }
        Effect::Simulate(self.track, self.serial, command)
    }

    /// Takes a frame unless it is out of date, and says whether it did.
    pub fn accept(&mut self, frame: Frame) -> bool {
        let is_fresh = frame.serial >= self.barrier;
        if is_fresh {
            self.show(frame);
        }
        is_fresh
    }

    pub fn show(&mut self, frame: Frame) {
        if frame.load != self.frame.load {
            self.ageing = Ageing::default();
            self.fit();
        } else if self.follow == Follow::Fit && frame.generation == 0 && self.frame.generation > 0 {
            self.fit();
        }
        self.frame = frame;
    }

    /// Whether the frame is from before the last load.
    pub fn is_loading(&self) -> bool {
        self.frame.load < self.load
    }

    /// Whether the frame reflects every command so far.
    pub fn is_current(&self) -> bool {
        self.frame.serial == self.serial
    }

    pub fn fit(&mut self) {
        (self.follow, self.fitted) = (Follow::Fit, None);
    }

    /// Moves the camera as little as will keep the pattern in view, so that it never jitters.
    pub fn aim(&mut self, canvas: Canvas) {
        let world = self.frame.pattern.world.area();
        if self.follow == Follow::Fit && self.fitted != Some((canvas, world)) {
            let subject = if self.frame.generation == 0 { self.frame.pattern.bounds() } else { self.frame.focus };
            self.camera = Camera::fitting(world.or(subject).unwrap_or(Rect::centred(12, 5)), world.is_none(), canvas);
            self.fitted = Some((canvas, world));
        }
        let Some(focus) = self.frame.focus.filter(|_| self.follow != Follow::Off && world.is_none()) else { return };
        let room = |camera: Camera| {
            let view = camera.whole_cells(canvas);
            let wanted = focus.grown(1);
            view.width().checked_sub(wanted.width()).zip(view.height().checked_sub(wanted.height()))
        };
        if self.follow == Follow::Fit {
            let fitting = Camera::fitting(focus, true, canvas);
            let far_too_small = self.frame.generation > 0 && fitting.zoom >= self.camera.zoom.stepped(3);
            // Braille has one colour for eight cells. So a pattern of several colours leaves it as soon as it can,
            // and as it grows is cropped for a while rather than go back.
            let is_colourful = self.frame.pattern.rule.states() > 2;
            let [is_bold, fits_bold] = [self.camera, fitting].map(|camera| camera.zoom >= Zoom::HALF_BLOCKS);
            if is_colourful && is_bold && !fits_bold && fitting.zoom >= Zoom::HALF_BLOCKS.stepped(-2) {
                self.camera.zoom = Zoom::HALF_BLOCKS;
                self.camera.approach(focus, (8, 4));
            } else if room(self.camera).is_none() || far_too_small || is_colourful && !is_bold && fits_bold {
                self.camera = fitting;
            }
        }
        if let Some((across, down)) = room(self.camera) {
            // A pattern that is all in focus is kept nearer the middle, so that a spaceship does not ride the edge.
            let share = if Some(focus) == self.frame.pattern.bounds() { 3 } else { 2 };
            self.camera.approach(focus, ((across / share).saturating_sub(1), (down / share).saturating_sub(1)));
        }
    }
}
