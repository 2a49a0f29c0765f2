//! Which marks of a drawing are dead and which are live. That depends on what else is in it.

use crate::error::{Error, Result};
use crate::format::common::picture;
use crate::format::rows::cell_marks::{self, Mark};
use crate::rule::RuleSpec;
use crate::text;

/// The different marks of a drawing, each with the line that first has it.
pub struct Legend {
    spec: RuleSpec,
    used: Vec<(Mark, usize)>,
}

fn shown(mark: Mark) -> String {
    match mark {
        Mark::Blank => "a space".to_owned(),
        Mark::Number(number) => number.to_string(),
        Mark::Symbol(symbol) => symbol.to_string(),
    }
}

pub fn not_a_row(found: &[u8]) -> Error {
    let found = text::excerpt(found);
    Error::invalid(format!("\"{found}\" is not a row of cells: use . or 0 for dead, and O or 1 for live"))
}

impl Legend {
    pub fn new(spec: RuleSpec) -> Self {
        Self { spec, used: Vec::new() }
    }

    /// Notes a row's marks, and fails on one that is no cell.
    pub fn learn(&mut self, marks: &[Mark], row: &[u8], line: usize) -> Result<()> {
        for &mark in marks {
            if !self.has(mark) {
                self.state(mark)?.ok_or_else(|| not_a_row(row))?;
                self.used.push((mark, line));
            }
        }
        Ok(())
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.used.iter().any(|used| used.0 == mark)
    }

    /// The state that a mark usually stands for, if any.
    fn state(&self, mark: Mark) -> Result<Option<u8>> {
        Ok(match mark {
            Mark::Blank => Some(0),
            Mark::Number(number) => Some(self.spec.state(number as usize)?),
            Mark::Symbol(symbol) if cell_marks::is_dead(symbol) => Some(0),
            Mark::Symbol(symbol) if cell_marks::is_live(symbol) => Some(1),
            Mark::Symbol(symbol) => u8::try_from(symbol).ok().and_then(|byte| picture::species(byte, self.spec.rule)),
        })
    }

    /// The state of each mark in use. Fails if they allow two readings.
    pub fn settle(&self) -> Result<Vec<(Mark, u8)>> {
        let mut states = Vec::new();
        for &(mark, _) in &self.used {
            states.push((mark, self.state(mark)?.unwrap_or_default()));
        }
        let has_dots = self.has(Mark::Symbol('.'));
        let mut live = self.used.iter().zip(&states).filter(|(_, state)| state.1 != 0).map(|(used, _)| *used);
        let first_live = live.next();
        if let Some(zero) = self.used.iter().position(|used| used.0 == Mark::Number(0)).filter(|_| has_dots) {
            if let Some((other, _)) = first_live {
                let cause = format!("0 could be dead, as . is, or live, as {} is; use two symbols", shown(other));
                return Err(Error::invalid(cause).at_line(self.used[zero].1));
            }
            states[zero].1 = 1;
        } else if let Some((first, _)) = first_live
            && let Some((second, line)) = live.find(|&(other, _)| !can_both_be_live(first, other, has_dots))
        {
            let [first, second] = [first, second].map(shown);
            let cause =
                format!("{first} and {second} could both be live, or one could be dead; use . for dead and O for live");
            return Err(Error::invalid(cause).at_line(line));
        }
        Ok(states)
    }
}

/// Diagrams pick out some of their live cells with a second letter. With no dots, one of the two may be dead.
fn can_both_be_live(first: Mark, second: Mark, has_dots: bool) -> bool {
    match (first, second) {
        (Mark::Number(_), Mark::Number(_)) => true,
        (Mark::Symbol(first), Mark::Symbol(second)) => {
            let both_in = |symbols: &str| symbols.contains(first) && symbols.contains(second);
            first.eq_ignore_ascii_case(&second) || both_in("RGBrgb") || has_dots && both_in("Oo*XxRGBrgb")
        }
        _ => false,
    }
}
