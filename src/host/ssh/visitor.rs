//! What a client says about its user and their window, made safe to use.

use crate::host::session::USUAL_SIZE;
use crate::text;

/// The most characters of a user name that are kept, which is Linux's own limit.
const LONGEST_NAME: usize = 32;

/// An SSH user name as it is shown: printable, short and never empty.
pub fn name(user: &str) -> String {
    let short: String = text::printable(user).chars().take(LONGEST_NAME).collect();
    if short.is_empty() { "guest".to_owned() } else { short.trim_end().to_owned() }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// In columns and rows.
    pub size: (u16, u16),
    /// The width and height of the whole window, if the client knows them.
    pub pixels: Option<(u16, u16)>,
}

impl Window {
    /// What a client that gives no size is taken to have.
    pub const USUAL: Self = Self { size: USUAL_SIZE, pixels: None };

    /// After a pty request or a window change. A zero says nothing (RFC 4254, section 6.2).
    pub fn resized(self, [columns, rows]: [u32; 2], [pixels_wide, pixels_high]: [u32; 2]) -> Self {
        let given = |side: u32| (side > 0).then(|| u16::try_from(side).unwrap_or(u16::MAX));
        let size = (given(columns).unwrap_or(self.size.0), given(rows).unwrap_or(self.size.1));
        let mut pixels = given(pixels_wide).zip(given(pixels_high));
        if size == self.size {
            pixels = pixels.or(self.pixels);
        }
        Self { size, pixels }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_printable_short_and_never_empty() {
        assert_eq!(name("Zoë\x1b[2J\0\n"), "Zoë[2J");
        assert_eq!(name(&"é".repeat(9000)), "é".repeat(32));
        assert_eq!(name(" \x07 "), "guest");
    }

    #[test]
    fn a_zero_dimension_is_ignored_and_stale_pixels_are_forgotten() {
        let window = Window::USUAL.resized([100, 0], [900, 480]);
        assert_eq!(window, Window { size: (100, 24), pixels: Some((900, 480)) });
        assert_eq!(window.resized([0, 0], [0, 0]), window);
        assert_eq!(window.resized([70_000, 30], [0, 600]), Window { size: (u16::MAX, 30), pixels: None });
    }
}
