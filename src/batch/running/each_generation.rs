//! The outputs that follow a run as it goes: printed boards, CSV rows, PNG frames and the animation.

use std::io::Write;
use std::num::NonZeroU64;
use std::path::Path;

use super::request::{Batch, Printing};
use crate::batch::export::Run;
use crate::batch::export::frames::FrameSaver;
use crate::batch::plain_text::boards::print_board;
use crate::batch::progress::Progress;
use crate::batch::report::csv::Columns;
use crate::config::Config;
use crate::engine::Universe;
use crate::error::Result;
use crate::format::gif::Animation;
use crate::geometry::Rect;
use crate::library::storage::{self, Durability};
use crate::pattern::Pattern;
use crate::render::medium::Medium;
use crate::render::{Scale, Sheet, Sight};

/// Takes a run to its end, and gives every Nth generation to each output that wants it.
pub struct Follower<'a> {
    pub batch: &'a Batch,
    pub run: Run<'a>,
    pub csv: Option<Columns>,
    pub animation: Option<&'a Path>,
}

impl Follower<'_> {
    /// Returns the last generation.
    pub fn follow(&self, config: &Config, out: &mut dyn Write) -> Result<Pattern> {
        let Self { batch, run, .. } = *self;
        let fills_stdout = batch.print == Some(Printing::Every) || self.csv.is_some();
        let progress = Progress::new(run.generations, !fills_stdout);
        let media = self.media();
        if media.is_empty() && self.csv.is_none() {
            return progress.advance(Universe::with_options(run.pattern, run.options)?);
        }
        let area = if media.is_empty() { run.pattern.picture_area() } else { self.shared_area(&media)? };
        let Some(path) = self.animation else { return self.step_through(area, None, &progress, out) };
        let sheet = Sheet::new(run.pattern, area, batch.still.scale, Medium::Gif, config.chosen_theme())?;
        run.options.check_room(sheet.memory())?;
        let follower = Self { run: Run { options: run.options.holding(sheet.memory()), ..run }, ..*self };
        storage::save(path, Durability::Synced, |file| {
            let mut animation = Animation::new(file, sheet, batch.speed)?;
            let last = follower.step_through(area, Some(&mut animation), &progress, out)?;
            animation.finish()?;
            Ok(last)
        })
    }

    /// Each kind of picture that is wanted, with its scale.
    fn media(&self) -> Vec<(Medium, Scale)> {
        let mut media = Vec::new();
        if self.batch.print == Some(Printing::Every) {
            media.push((Medium::Text, Scale::Pixels(1)));
        }
        if self.batch.frames.is_some() {
            media.push((Medium::Png, self.batch.still.scale));
        }
        if self.animation.is_some() {
            media.push((Medium::Gif, self.batch.still.scale));
        }
        media
    }

    /// The rectangle that holds every generation that is shown.
    fn shared_area(&self, media: &[(Medium, Scale)]) -> Result<Rect> {
        if self.batch.every == NonZeroU64::MIN || self.run.pattern.world.area().is_some() {
            return self.run.area_for(media);
        }
        let mut area = None;
        for_each_nth(self.run, self.batch.every, |_, pattern| {
            area = Rect::around([area, pattern.extent()]);
            let Some(area) = area else { return Ok(()) };
            media.iter().try_for_each(|&(medium, scale)| scale.check(medium, area))
        })?;
        Ok(area.unwrap_or(self.run.pattern.picture_area()))
    }

    fn step_through(
        &self,
        area: Rect,
        mut animation: Option<&mut Animation>,
        progress: &Progress,
        out: &mut dyn Write,
    ) -> Result<Pattern> {
        let Self { batch, run, .. } = *self;
        let shown = Run { generations: run.generations - run.generations % batch.every, ..run };
        let mut saver = batch.frames.as_deref().map(|prefix| FrameSaver::new(prefix, shown, area, &batch.still));
        for_each_nth(run, batch.every, |generation, pattern| {
            if batch.print == Some(Printing::Every) {
                print_board(pattern, area, generation == 0, out)?;
            }
            if let Some(columns) = self.csv {
                columns.write_row(pattern, generation, out)?;
            }
            if let Some(saver) = &mut saver {
                saver.add(generation, pattern)?;
            }
            if let Some(animation) = &mut animation {
                animation.add(Sight::of(pattern, generation))?;
            }
            progress.show(generation);
            Ok(())
        })
    }
}

/// Visits generation 0 and every multiple of `every`, leaping between them. Returns the run's last generation.
fn for_each_nth(run: Run, every: NonZeroU64, mut visit: impl FnMut(u64, &Pattern) -> Result<()>) -> Result<Pattern> {
    let mut universe = Universe::with_options(run.pattern, run.options)?;
    visit(0, run.pattern)?;
    for _ in 0..run.generations / every {
        universe.advance(every.get())?;
        visit(universe.generation(), &universe.pattern())?;
    }
    universe.advance(run.generations % every)?;
    Ok(universe.pattern())
}
