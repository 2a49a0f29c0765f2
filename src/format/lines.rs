//! The lines of a text file, whichever of LF, CRLF and CR ends them.

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: usize,
    /// Without the white space round it.
    pub text: &'a [u8],
    pub indent: usize,
}

#[derive(Clone, Debug)]
pub struct Lines<'a> {
    rest: &'a [u8],
    number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        // DOS editors end a file with Ctrl-Z.
        Self { rest: bytes.strip_suffix(b"\x1a").unwrap_or(bytes), number: 0 }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.rest.is_empty() {
            return None;
        }
        let (whole, ending) = self.rest.split_at(memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len()));
        self.rest = ending.strip_prefix(b"\r\n").or(ending.get(1..)).unwrap_or_default();
        self.number += 1;
        let mut text = whole.trim_ascii();
        // Text copied from a web page has no-break spaces for its indentation.
        while let Some(inner) = text.strip_prefix("\u{a0}".as_bytes()).or(text.strip_suffix(" \u{a0}".as_bytes())) {
            text = inner.trim_ascii();
        }
        Some(Line { number: self.number, text, indent: whole.trim_ascii_end().len() - text.len() })
    }
}

/// What follows a prefix, in any letter case.
pub fn after<'a>(text: &'a [u8], prefix: &str) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix.as_bytes()).then(|| rest.trim_ascii_start())
}

/// The value after a key, with or without a `=` or a `:` between them.
pub fn field<'a>(text: &'a [u8], key: &str) -> Option<&'a [u8]> {
    let rest = after(text, key).filter(|_| !text.get(key.len()).is_some_and(u8::is_ascii_alphabetic))?;
    after(rest, "=").or(after(rest, ":")).or(Some(rest))
}

/// Exactly `N` whole numbers, parted by white space or commas.
pub fn numbers<const N: usize>(text: &[u8]) -> Option<[i128; N]> {
    let mut words = str::from_utf8(text).ok()?.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    let mut numbers = [0; N];
    for number in &mut numbers {
        // Halved, so that callers can add to it without overflow; it is off the plane either way.
        *number = words.next()?.parse::<i128>().ok()?.clamp(i128::MIN / 2, i128::MAX / 2);
    }
    words.next().is_none().then_some(numbers)
}
