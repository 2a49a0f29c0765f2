//! What the flags ask of a batch run.

use std::num::NonZeroU64;
use std::path::PathBuf;

use crate::batch::export::still::Still;
use std::sync::Arc;

use crate::pattern::Pattern;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Printing {
    Every,
    Last,
}

#[derive(Clone, Debug)]
pub struct Batch {
    pub generations: u64,
    /// The generations from one CSV row, picture or printed board to the next.
    pub every: NonZeroU64,
    pub print: Option<Printing>,
    /// The prefix of a PNG for each generation.
    pub frames: Option<PathBuf>,
    /// A file, a name with `{name}` in it, or `-`.
    pub output: Option<PathBuf>,
    /// How PNGs are drawn. Its scale is a GIF's too.
    pub still: Still,
    /// Whether a GIF is left to choose its own length, size and speed.
    pub is_film: bool,
    pub csv: bool,
    pub json: bool,
    pub identify: bool,
    /// To take a census, the patterns whose names it may use.
    pub census: Option<Arc<[Pattern]>>,
    /// Generations a second, for an animation.
    pub speed: f64,
}
