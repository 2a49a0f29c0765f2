//! `--csv`: a row of populations for each generation.

use std::io::Write;

use crate::error::Result;
use crate::pattern::Pattern;

/// The columns besides the generation and the population.
#[derive(Clone, Copy, Debug)]
pub struct Columns {
    pub name: bool,
    pub species: bool,
}

impl Columns {
    pub fn write_header(self, out: &mut dyn Write) -> Result<()> {
        let name = if self.name { "name," } else { "" };
        let species = if self.species { ",red,green,blue" } else { "" };
        Ok(writeln!(out, "{name}generation,population{species}")?)
    }

    pub fn write_row(self, pattern: &Pattern, generation: u64, out: &mut dyn Write) -> Result<()> {
        if self.name {
            write!(out, "{},", text_field(pattern.name()))?;
        }
        write!(out, "{generation},{}", pattern.population())?;
        match pattern.species() {
            _ if !self.species => {}
            Some([red, green, blue]) => write!(out, ",{red},{green},{blue}")?,
            None => write!(out, ",,,")?,
        }
        Ok(writeln!(out)?)
    }
}

/// Quoted as RFC 4180 says, and with a `'` before what a spreadsheet would run as a formula.
fn text_field(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if text.contains([',', ';', '"']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_one_field_of_text() {
        assert_eq!(["Boat", "a, \"b\"", "=1+1"].map(text_field), ["Boat", "\"a, \"\"b\"\"\"", "'=1+1"]);
    }
}
