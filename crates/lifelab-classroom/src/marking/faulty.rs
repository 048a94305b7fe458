//! A Life program that makes the mistakes that it is told to.

use lifelab_model::{Pattern, Point, Space, rule::ByCount};

use super::Mistake;

pub(super) struct FaultyProgram<'a> {
    pub rule: &'a ByCount,
    /// The array, and the edges that it has unless `edges` is a mistake.
    pub space: Space,
    pub size: (i64, i64),
    /// The cell at the array's top left, and whether it is a triangle that points up.
    pub corner: Point,
    pub is_corner_odd: bool,
    pub edges: Option<Mistake>,
    pub step: Option<Mistake>,
}

impl FaultyProgram<'_> {
    /// The cells one generation before the last, at the last, and one after it.
    pub fn run(&self, start: &Pattern, generations: u64) -> [Pattern; 3] {
        let (width, mut cells) = (self.size.0 as usize, vec![0; (self.size.0 * self.size.1) as usize]);
        start.copy_states(&self.corner, width, &mut cells);
        let mut generation = 0;
        [generations.saturating_sub(1), generations, generations + 1].map(|target| {
            (generation..target).for_each(|_| self.advance(&mut cells));
            generation = target;
            Pattern::from_states(&self.corner, width, &cells)
        })
    }

    fn advance(&self, cells: &mut [u8]) {
        let (width, height) = self.size;
        let by_columns = self.step == Some(Mistake::InPlaceByColumns);
        let old = (!by_columns && self.step != Some(Mistake::InPlaceByRows)).then(|| cells.to_vec());
        let (lines, length) = if by_columns { (width, height) } else { (height, width) };
        for line in 0..lines {
            for place in 0..length {
                let (x, y) = if by_columns { (line, place) } else { (place, line) };
                cells[(y * width + x) as usize] = self.next(old.as_deref().unwrap_or(cells), x, y);
            }
        }
    }

    fn next(&self, cells: &[u8], x: i64, y: i64) -> u8 {
        let (width, height) = self.size;
        let state_at = |x, y| self.source(x, y).map_or(0, |(x, y)| cells[(y * width + x) as usize]);
        let is_border = x == 0 || y == 0 || x == width - 1 || y == height - 1;
        match (self.edges, state_at(x, y)) {
            (Some(Mistake::FrozenBorder), state) if is_border => state,
            (Some(Mistake::ClearedBorder), _) if is_border => 0,
            (_, state) => {
                let neighbours = self.rule.neighbours(x + i64::from(self.is_corner_odd), y).iter();
                let live = neighbours.filter(|cell| state_at(x + cell.dx, y + cell.dy) == 1);
                let itself = state == 1 && self.step == Some(Mistake::CountsItself);
                let count = live.map(|cell| cell.weight as i32).sum::<i32>() + i32::from(itself);
                self.rule.next(state, count, false)
            }
        }
    }

    #[inline]
    fn source(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        let (width, height) = self.size;
        let (is_within_width, is_within_height) = ((0..width).contains(&x), (0..height).contains(&y));
        if is_within_width && is_within_height {
            return Some((x, y));
        }
        let wrapped = (x.rem_euclid(width), y.rem_euclid(height));
        match self.edges {
            None => self.space.source(x, y),
            Some(Mistake::WrappedEdges) => Some(wrapped),
            Some(Mistake::WrapsLeftRightOnly) => is_within_height.then_some(wrapped),
            Some(Mistake::WrapsTopBottomOnly) => is_within_width.then_some(wrapped),
            Some(Mistake::WrapsBackwardOnly) => (x < width && y < height).then_some(wrapped),
            Some(Mistake::RepeatedEdges) => Some((x.clamp(0, width - 1), y.clamp(0, height - 1))),
            Some(Mistake::RowsRunOn) => {
                let index = y * width + x;
                (0..width * height).contains(&index).then_some((index % width, index / width))
            }
            Some(_) => None,
        }
    }
}
