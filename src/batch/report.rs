//! The JSON report on one generation.

use std::io::Write;

use serde::Serialize;
use serde_json::{Value, json};

use crate::analysis::Behaviour;
use crate::error::Result;
use crate::geometry::World;
use crate::pattern::Pattern;

/// Counts can pass 64 bits, which a `Value` cannot hold.
#[derive(Serialize)]
struct Report<'a> {
    name: &'a str,
    rule: String,
    world: Value,
    generation: u64,
    population: u128,
    bounds: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    species: Option<Species>,
    #[serde(skip_serializing_if = "Option::is_none")]
    behaviour: Option<Value>,
}

#[derive(Serialize)]
struct Species {
    red: u128,
    green: u128,
    blue: u128,
}

pub fn world(world: World) -> Value {
    world.size().map_or(
        json!({ "kind": world.kind() }),
        |(width, height)| json!({ "kind": world.kind(), "width": width, "height": height }),
    )
}

fn behaviour(behaviour: Behaviour) -> Value {
    let kind = match behaviour {
        Behaviour::StillLife { .. } => "still-life",
        Behaviour::Oscillator { .. } => "oscillator",
        Behaviour::Spaceship { .. } => "spaceship",
        Behaviour::Extinct { .. } => "extinct",
        Behaviour::Unknown => "unknown",
    };
    let cycle = behaviour.cycle();
    let (period, dx, dy) = (cycle.map(|cycle| cycle.0), cycle.map(|cycle| cycle.1), cycle.map(|cycle| cycle.2));
    json!({ "kind": kind, "period": period, "dx": dx, "dy": dy, "since": behaviour.since() })
}

pub fn write(pattern: &Pattern, generation: u64, found: Option<Behaviour>, out: &mut dyn Write) -> Result<()> {
    let report = Report {
        name: pattern.name(),
        rule: pattern.rule.to_string(),
        world: world(pattern.world),
        generation,
        population: pattern.population(),
        bounds: pattern
            .bounds()
            .map(|b| json!({ "x": b.min.x, "y": b.min.y, "width": b.width(), "height": b.height() })),
        species: pattern.species().map(|[red, green, blue]| Species { red, green, blue }),
        behaviour: found.map(behaviour),
    };
    serde_json::to_writer(&mut *out, &report).map_err(std::io::Error::from)?;
    Ok(writeln!(out)?)
}
