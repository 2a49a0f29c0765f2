//! Points, rectangles, worlds and viewports. x grows to the right and y downwards.

use std::fmt;

use crate::error::{Error, Result};

/// No cell lies further than this from the origin. The gap to `i64::MAX` keeps neighbours and widths from overflowing.
pub(crate) const PLANE_REACH: i64 = i64::MAX - 1023;

/// The most cells that a finite world may have.
const MAX_WORLD_CELLS: u64 = 1 << 32;

/// A cell's position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Point {
    /// The column; it grows to the right.
    pub x: i64,
    /// The row; it grows downwards.
    pub y: i64,
}

impl Point {
    /// The point at column `x` and row `y`.
    pub const fn new(x: i64, y: i64) -> Self {
        Self { x, y }
    }

    /// The point, if it is on the plane.
    pub(crate) fn on_plane(x: i128, y: i128) -> Result<Self> {
        let point = Self::clamped(x, y);
        if (i128::from(point.x), i128::from(point.y)) == (x, y) { Ok(point) } else { Err(Error::edge_of_plane()) }
    }

    /// The nearest point that is on the plane.
    pub(crate) fn clamped(x: i128, y: i128) -> Self {
        let clamp = |value: i128| value.clamp((-PLANE_REACH).into(), PLANE_REACH.into()) as i64;
        Self::new(clamp(x), clamp(y))
    }

    /// A moved point, which stops at the edge of the plane.
    pub(crate) fn offset(self, dx: impl Into<i128>, dy: impl Into<i128>) -> Self {
        Self::clamped(i128::from(self.x) + dx.into(), i128::from(self.y) + dy.into())
    }

    /// How far this point lies to the right of and below `origin`.
    pub(crate) fn relative_to(self, origin: Self) -> (i128, i128) {
        (i128::from(self.x) - i128::from(origin.x), i128::from(self.y) - i128::from(origin.y))
    }
}

/// A rectangle of at least one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rect {
    pub(crate) min: Point,
    /// Inclusive.
    pub(crate) max: Point,
}

impl Rect {
    pub(crate) const PLANE: Self =
        Self { min: Point::new(-PLANE_REACH, -PLANE_REACH), max: Point::new(PLANE_REACH, PLANE_REACH) };

    /// The rectangle with two opposite corner cells.
    pub(crate) fn spanning(a: Point, b: Point) -> Self {
        Self { min: Point::new(a.x.min(b.x), a.y.min(b.y)), max: Point::new(a.x.max(b.x), a.y.max(b.y)) }
    }

    pub(crate) fn sized(min: Point, width: u64, height: u64) -> Self {
        Self { min, max: min.offset(width.max(1) - 1, height.max(1) - 1) }
    }

    /// A rectangle round the origin, placed as Golly places one.
    pub(crate) fn centred(width: u64, height: u64) -> Self {
        Self::sized(Point::clamped(-i128::from(width / 2), -i128::from(height / 2)), width, height)
    }

    /// The top-left cell.
    pub fn top_left(self) -> Point {
        self.min
    }

    /// The number of columns.
    pub fn width(self) -> u64 {
        self.max.x.abs_diff(self.min.x) + 1
    }

    /// The number of rows.
    pub fn height(self) -> u64 {
        self.max.y.abs_diff(self.min.y) + 1
    }

    pub(crate) fn area(self) -> u128 {
        u128::from(self.width()) * u128::from(self.height())
    }

    pub(crate) fn centre(self) -> Point {
        self.min.offset(self.width() / 2, self.height() / 2)
    }

    pub(crate) fn contains(self, point: Point) -> bool {
        (self.min.x..=self.max.x).contains(&point.x) && (self.min.y..=self.max.y).contains(&point.y)
    }

    pub(crate) fn encloses(self, other: Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let min = Point::new(self.min.x.max(other.min.x), self.min.y.max(other.min.y));
        let max = Point::new(self.max.x.min(other.max.x), self.max.y.min(other.max.y));
        (min.x <= max.x && min.y <= max.y).then_some(Self { min, max })
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: Self::spanning(self.min, other.min).min, max: Self::spanning(self.max, other.max).max }
    }

    /// The union of those that exist.
    pub(crate) fn around(rects: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        rects.into_iter().flatten().reduce(Self::union)
    }

    pub(crate) fn grown(self, margin: i64) -> Self {
        Self { min: self.min.offset(-margin, -margin), max: self.max.offset(margin, margin) }
    }

    /// Its cells, in reading order.
    pub(crate) fn points(self) -> impl Iterator<Item = Point> {
        (self.min.y..=self.max.y).flat_map(move |y| (self.min.x..=self.max.x).map(move |x| Point::new(x, y)))
    }

    /// The cell of this rectangle that is nearest to `point`.
    pub(crate) fn nearest(self, point: Point) -> Point {
        Point::new(point.x.clamp(self.min.x, self.max.x), point.y.clamp(self.min.y, self.max.y))
    }
}

/// Where a pattern lives.
///
/// A finite world is centred as in Golly: x runs from `-(width / 2)` to `width - 1 - width / 2`, and y likewise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum World {
    /// The infinite plane.
    #[default]
    Plane,
    /// A board whose opposite edges meet.
    Torus {
        /// The number of columns.
        width: u64,
        /// The number of rows.
        height: u64,
    },
    /// A board with dead cells all round it.
    Bounded {
        /// The number of columns.
        width: u64,
        /// The number of rows.
        height: u64,
    },
}

impl World {
    /// The cells of a finite world; `None` for the plane.
    pub fn area(self) -> Option<Rect> {
        self.size().map(|(width, height)| Rect::centred(width, height))
    }

    pub(crate) fn size(self) -> Option<(u64, u64)> {
        match self {
            Self::Plane => None,
            Self::Torus { width, height } | Self::Bounded { width, height } => Some((width, height)),
        }
    }

    pub(crate) fn kind(self) -> &'static str {
        match self {
            Self::Plane => "plane",
            Self::Torus { .. } => "torus",
            Self::Bounded { .. } => "bounded",
        }
    }

    pub(crate) fn wraps(self) -> bool {
        matches!(self, Self::Torus { .. })
    }

    pub(crate) fn checked(self) -> Result<Self> {
        match self.size() {
            Some((0, _) | (_, 0)) => Err(Error::invalid(format!("a {self} has no cells; the smallest is 1x1"))),
            Some((width, height)) if width.saturating_mul(height) > MAX_WORLD_CELLS => {
                Err(Error::limit(format!("a {self} is over the limit of 2^32 cells; use a smaller one, or the plane")))
            }
            _ => Ok(self),
        }
    }

    /// The cell of this world that `point` stands for: wrapped on a torus, and `None` outside a box.
    pub(crate) fn locate(self, point: Point) -> Option<Point> {
        let area = self.area().unwrap_or(Rect::PLANE);
        if area.contains(point) {
            return Some(point);
        }
        let (dx, dy) = point.relative_to(area.min);
        self.wraps().then(|| area.min.offset(dx.rem_euclid(area.width().into()), dy.rem_euclid(area.height().into())))
    }
}

impl fmt::Display for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plane => f.write_str("plane"),
            Self::Torus { width, height } => write!(f, "{width}x{height} torus"),
            Self::Bounded { width, height } => write!(f, "{width}x{height} box"),
        }
    }
}

/// The plane cut into squares of 2^`shift` cells: tiles, tree nodes, and the dots of a zoomed-out view.
///
/// Every lattice has a corner at (0, 1), where macrocell files have theirs, so such a file's tree is used as it stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Lattice {
    pub shift: u32,
}

impl Lattice {
    /// The column and row of the square that holds a cell.
    pub fn square_of(self, cell: Point) -> Point {
        Point::new(cell.x >> self.shift, (cell.y - 1) >> self.shift)
    }

    /// The cells of a square, as far as they are on the plane.
    pub fn cells_of(self, square: Point) -> Rect {
        let (x, y) = (i128::from(square.x) << self.shift, (i128::from(square.y) << self.shift) + 1);
        let last = (1i128 << self.shift) - 1;
        Rect { min: Point::clamped(x, y), max: Point::clamped(x + last, y + last) }
    }

    /// The squares that cover some cells.
    pub fn squares_of(self, cells: Rect) -> Rect {
        Rect { min: self.square_of(cells.min), max: self.square_of(cells.max) }
    }
}

/// A window on the plane, counted in dots: the squares of a lattice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Viewport {
    pub lattice: Lattice,
    /// The top-left dot.
    pub corner: Point,
    pub width: usize,
    pub height: usize,
}

impl Viewport {
    /// The dots that cover `area` at 2^`shift` cells a dot.
    pub fn covering(area: Rect, shift: u32) -> Self {
        let lattice = Lattice { shift };
        let dots = lattice.squares_of(area);
        Self { lattice, corner: dots.min, width: dots.width() as usize, height: dots.height() as usize }
    }

    /// The cells under one dot.
    pub fn cells_at(&self, column: usize, row: usize) -> Rect {
        let (x, y) = (self.corner.x.saturating_add(column as i64), self.corner.y.saturating_add(row as i64));
        self.lattice.cells_of(Point::new(x, y))
    }

    /// All the cells in view.
    pub fn area(&self) -> Rect {
        self.cells_at(0, 0).union(self.cells_at(self.width.saturating_sub(1), self.height.saturating_sub(1)))
    }

    /// The column and row of the dot over a cell, if it is in view.
    pub fn dot_of(&self, cell: Point) -> Option<(usize, usize)> {
        let (column, row) = self.lattice.square_of(cell).relative_to(self.corner);
        let (column, row) = (usize::try_from(column).ok()?, usize::try_from(row).ok()?);
        (column < self.width && row < self.height).then_some((column, row))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finite_worlds_are_centred_as_in_golly() {
        let area = World::Torus { width: 21, height: 14 }.area().unwrap();
        assert_eq!((area.min, area.max), (Point::new(-10, -7), Point::new(10, 6)));
    }

    #[test]
    fn a_torus_wraps_and_a_box_does_not() {
        let outside = Point::new(2, -3);
        assert_eq!(World::Torus { width: 4, height: 4 }.locate(outside), Some(Point::new(-2, 1)));
        assert_eq!(World::Bounded { width: 4, height: 4 }.locate(outside), None);
    }

    #[test]
    fn the_whole_plane_has_a_width() {
        assert_eq!(Rect::PLANE.width(), u64::MAX - 2046);
        assert!(Point::on_plane(i64::MAX.into(), 0).is_err());
    }
}
