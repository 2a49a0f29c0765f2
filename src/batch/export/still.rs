//! How a generation is saved as a PNG.

use std::io::Write;

use crate::error::Result;
use crate::format::png;
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::render::medium::Medium;
use crate::render::{Scale, Sheet, Sight, Theme};

#[derive(Clone, Debug)]
pub struct Still {
    pub scale: Scale,
    /// Only a theme that was asked for by its flag, since a plain PNG is a board that can be opened again.
    pub theme: Option<Theme>,
}

impl Still {
    pub fn write(&self, pattern: &Pattern, area: Rect, out: &mut dyn Write) -> Result<()> {
        if let (Scale::Pixels(scale), None) = (self.scale, &self.theme) {
            return png::write(pattern, area, scale, out);
        }
        // One generation has no ages to show.
        let theme = Theme { ages: Vec::new(), ..self.theme.clone().unwrap_or_else(Theme::paper) };
        let mut sheet = Sheet::new(pattern, area, self.scale, Medium::Png, &theme)?;
        png::write_sheet(&mut sheet, Sight::of(pattern, 0), out)
    }
}
