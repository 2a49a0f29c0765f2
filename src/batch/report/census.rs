//! `--census`: what a pattern leaves behind, as a table or as JSON.

use std::io::Write;

use serde::Serialize;
use serde_json::{Value, json};

use super::object_table::{self, Row};
use crate::analysis::{Census, Growth, Kind, Names, Resources, Verdict};
use crate::error::Result;
use crate::geometry::World;
use crate::pattern::Pattern;
use crate::text::{counted, grouped};

/// A census with the names of its objects.
pub struct NamedCensus<'a> {
    census: Census,
    pattern: &'a Pattern,
    names: &'a Names,
    /// The generation that the pattern stood at.
    start: u64,
}

/// Counts can pass 64 bits, which a `Value` cannot hold.
#[derive(Serialize)]
pub struct CensusReport {
    generation: u128,
    settled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth: Option<Value>,
    other_cells: u128,
    objects: Vec<Value>,
}

pub fn object_report(kind: &Kind, names: &Names, count: u64) -> Value {
    json!({ "apgcode": kind.apgcode, "name": names.of(kind), "count": count })
}

pub fn growth_report(growth: Growth) -> Value {
    json!({ "kind": growth.kind.word(), "period": growth.period })
}

impl<'a> NamedCensus<'a> {
    /// Fails if the pattern cannot be run within the memory limit.
    pub fn take(pattern: &'a Pattern, start: u64, names: &'a Names, resources: Resources) -> Result<Self> {
        let census = Census::take(pattern, resources);
        match census.obstacle(resources) {
            Some(error) => Err(error.during("cannot take the census")),
            None => Ok(Self { census, pattern, names, start }),
        }
    }

    fn generation(&self) -> u128 {
        u128::from(self.start) + u128::from(self.census.generation)
    }

    pub fn report(&self) -> CensusReport {
        let census = &self.census;
        CensusReport {
            generation: self.generation(),
            settled: census.verdict == Verdict::Settled,
            growth: if let Verdict::Grows(growth) = census.verdict { Some(growth_report(growth)) } else { None },
            other_cells: census.other_cells,
            objects: census.lines.iter().map(|line| object_report(&line.kind, self.names, line.count)).collect(),
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "{}: {}", self.pattern.name(), self.summary())?;
        if !self.census.lines.is_empty() {
            writeln!(out)?;
            let rows = self.census.lines.iter().map(|line| Row::of(&line.kind, self.names, line.count));
            object_table::write(rows, out)?;
        }
        Ok(())
    }

    fn summary(&self) -> String {
        let Census { verdict, other_cells, lines, .. } = &self.census;
        let generation = grouped(self.generation());
        let objects =
            format!("{} of {}", counted(self.census.objects(), "object"), counted(lines.len() as u64, "kind"));
        let others = counted(*other_cells, "cell");
        if *verdict == Verdict::Settled {
            let when = if self.census.generation == 0 { "settled at" } else { "settles at" };
            let held = if self.pattern.world == World::Plane { "" } else { " only as part of this world" };
            return match (lines.is_empty(), other_cells) {
                (true, 0) => format!("nothing is left at generation {generation}"),
                (false, 0) => format!("{when} generation {generation}, as {objects}"),
                (true, _) => format!("settled by generation {generation}; its {others} repeat{held}"),
                (false, _) => {
                    format!("settled by generation {generation}, as {objects}, and {others} that repeat{held}")
                }
            };
        }
        let state = match verdict {
            Verdict::Grows(growth) => format!("still growing at generation {generation} ({growth})"),
            _ => format!("not settled by generation {generation}, where the census gives up"),
        };
        if lines.is_empty() { state } else { format!("{state}.\nIt then has {objects}, and {others} besides.") }
    }
}
