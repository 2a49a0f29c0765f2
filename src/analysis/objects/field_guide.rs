//! What each shape seen so far turned out to be, so that the common ones are known by sight.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::kind::{Coder, Kind};
use super::orbit::Orbit;
use super::separation;
use super::shape::{self, Cell, Setting};
use super::trajectory::Course;
use crate::analysis::limits::{Attempt, Resources};

/// The most bytes to remember. Past it everything is forgotten, and the common shapes are soon learnt again.
const MOST_BYTES: usize = 8 << 20;

/// Cells that stand close together, and repeat when they are left alone. They are one object or several.
#[derive(Debug)]
pub struct Cluster {
    pub orbit: Orbit,
    pub course: Course,
    /// Worked out only when it is wanted: most boards that are looked at have not settled.
    parts: OnceLock<Vec<Part>>,
}

/// One object of a cluster.
#[derive(Debug)]
pub struct Part {
    pub kind: Arc<Kind>,
    /// Its share of the cluster's first phase.
    pub cells: Vec<Cell>,
}

pub struct FieldGuide {
    setting: Setting,
    coder: Coder,
    clusters: FxHashMap<Box<[Cell]>, Arc<Cluster>>,
    /// By the cells of one phase, in one orientation.
    kinds: FxHashMap<Box<[Cell]>, Arc<Kind>>,
    bytes: usize,
}

impl FieldGuide {
    pub fn new(setting: Setting) -> Self {
        Self {
            setting,
            coder: Coder::new(setting.rule),
            clusters: FxHashMap::default(),
            kinds: FxHashMap::default(),
            bytes: 0,
        }
    }

    /// What a shape is, if it repeats within `longest` generations. The answer never depends on what is remembered.
    pub fn cluster(&mut self, cells: &[Cell], longest: u64, resources: Resources) -> Attempt<Option<Arc<Cluster>>> {
        if let Some(known) = self.clusters.get(cells) {
            return Ok((known.orbit.period() <= longest).then(|| known.clone()));
        }
        let Some(orbit) = Orbit::trace(cells, self.setting, longest, resources)? else { return Ok(None) };
        self.make_room(orbit.size() + 2 * cells.len(), resources);
        let cluster = Arc::new(Cluster { course: Course::of(&orbit), orbit, parts: OnceLock::new() });
        self.clusters.insert(cells.into(), cluster.clone());
        Ok(Some(cluster))
    }

    pub fn parts<'a>(&mut self, cluster: &'a Cluster, resources: Resources) -> Attempt<&'a [Part]> {
        if let Some(parts) = cluster.parts.get() {
            return Ok(parts);
        }
        let mut parts = Vec::new();
        for cells in separation::separate(&cluster.orbit, resources)? {
            parts.push(Part { kind: self.kind(&cells, &cluster.orbit, resources)?, cells });
        }
        Ok(cluster.parts.get_or_init(|| parts))
    }

    /// The kind of one object of `whole`.
    fn kind(&mut self, cells: &[Cell], whole: &Orbit, resources: Resources) -> Attempt<Arc<Kind>> {
        let (left, top) = shape::corner(cells);
        let key: Box<[Cell]> = cells.iter().map(|cell| cell.moved(-left, -top)).collect();
        if let Some(known) = self.kinds.get(&key) {
            return Ok(known.clone());
        }
        // A part may have a shorter period than the whole.
        let is_part = cells.len() < whole.phases[0].len();
        let own = if is_part { Orbit::trace(&key, self.setting, whole.period(), resources)? } else { None };
        let kind = Arc::new(self.coder.kind(own.as_ref().unwrap_or(whole)));
        self.make_room(2 * key.len(), resources);
        self.kinds.insert(key, kind.clone());
        Ok(kind)
    }

    fn make_room(&mut self, cells: usize, resources: Resources) {
        const BOOKKEEPING: usize = 400;
        if self.bytes > MOST_BYTES.min(resources.memory / 8) {
            self.clusters.clear();
            self.kinds.clear();
            self.bytes = 0;
        }
        self.bytes += cells * size_of::<Cell>() + BOOKKEEPING;
    }
}
