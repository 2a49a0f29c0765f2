//! The one bit-sliced kernel under every engine, compiled for each rule family and each vector width.

mod band;
mod circuit;
mod window;
mod word;

pub use band::Layout;
pub use window::{WINDOW_GENERATIONS, changes};

use self::circuit::{Circuit, Conway, Rgb, Table};
use self::window::Window;
use self::word::Word;
use crate::cells::Plane;
use crate::rule::{Family, Rule};

/// A rule, ready to run on this processor. Tiles are given by their numbers in a `store` of them.
pub trait Kernel: Send + Sync {
    /// One generation of all but the first and last of `rows` rows.
    fn step_band(&self, layout: Layout, rows: usize, cells: &[u64], next: &mut [u64]);

    /// The tile at the centre of 2×2 tiles, up to [`WINDOW_GENERATIONS`] later.
    fn step_four(&self, store: &[Plane], tiles: [u32; 4], generations: u32, centre: &mut [Plane]);

    /// The middle one of 3×3 tiles, up to [`WINDOW_GENERATIONS`] later, and its [`changes`].
    fn step_nine(&self, store: &[Plane], tiles: &[u32; 9], generations: u32, centre: &mut [Plane]) -> [u32; 2];

    fn vector_bits(&self) -> usize;
}

/// The kernel with the widest vectors that this processor has, up to `max_bits`.
pub fn for_rule(rule: Rule, max_bits: usize) -> Box<dyn Kernel> {
    #[cfg(target_arch = "x86_64")]
    {
        use fearless_simd::{Avx2, Avx512, Level, u64x4, u64x8};
        if let (Some(isa), 512..) = (Level::new().as_avx512(), max_bits) {
            return compile::<u64x8<Avx512>>(isa, rule);
        }
        if let (Some(isa), 256..) = (Level::new().as_avx2(), max_bits) {
            return compile::<u64x4<Avx2>>(isa, rule);
        }
    }
    #[cfg(target_arch = "aarch64")]
    if let (Some(isa), 128..) = (fearless_simd::Level::new().as_neon(), max_bits) {
        return compile::<fearless_simd::u64x2<fearless_simd::Neon>>(isa, rule);
    }
    compile::<u64>((), rule)
}

fn compile<W: Word>(isa: W::Isa, rule: Rule) -> Box<dyn Kernel> {
    let Family::Totalistic(totalistic) = rule.0 else { return Box::new(Compiled::<W, _, 2> { isa, circuit: Rgb }) };
    let circuit = Table::new(totalistic);
    match rule.planes() {
        1 if rule == Rule::LIFE => Box::new(Compiled::<W, _, 1> { isa, circuit: Conway }),
        1 => Box::new(Compiled::<W, _, 1> { isa, circuit }),
        2 => Box::new(Compiled::<W, _, 2> { isa, circuit }),
        4 => Box::new(Compiled::<W, _, 4> { isa, circuit }),
        _ => Box::new(Compiled::<W, _, 8> { isa, circuit }),
    }
}

struct Compiled<W: Word, C, const P: usize> {
    isa: W::Isa,
    circuit: C,
}

impl<W: Word, C: Circuit<P>, const P: usize> Kernel for Compiled<W, C, P> {
    fn step_band(&self, layout: Layout, rows: usize, cells: &[u64], next: &mut [u64]) {
        let Self { isa, circuit } = *self;
        W::enable(
            isa,
            #[inline(always)]
            move || band::step::<W, C, P>(isa, &circuit, layout, rows, cells, next),
        );
    }

    fn step_four(&self, store: &[Plane], tiles: [u32; 4], generations: u32, centre: &mut [Plane]) {
        W::enable(
            self.isa,
            #[inline(always)]
            || {
                Window::of_four(store.as_chunks().0, tiles).advance::<W, C>(
                    self.isa,
                    &self.circuit,
                    generations,
                    centre,
                )
            },
        );
    }

    fn step_nine(&self, store: &[Plane], tiles: &[u32; 9], generations: u32, centre: &mut [Plane]) -> [u32; 2] {
        W::enable(
            self.isa,
            #[inline(always)]
            || {
                let store = store.as_chunks::<P>().0;
                Window::of_nine(store, tiles).advance::<W, C>(self.isa, &self.circuit, generations, centre);
                changes(&store[tiles[4] as usize], &centre[..P])
            },
        )
    }

    fn vector_bits(&self) -> usize {
        W::LANES * 64
    }
}
