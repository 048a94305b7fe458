//! The population and bounding box of a running engine, without making a pattern of it.

use lifelab_kernel::Isa;
use lifelab_model::{
    Pattern, Point, Rect,
    pattern::{count_cells, occupied},
};
use num_bigint::BigUint;

use crate::{engine::FlatEngine, gpu::Survey};

#[derive(Clone, Default)]
pub(crate) struct Tally {
    pub population: BigUint,
    pub bounds: Option<Rect>,
}

impl From<Pattern> for Tally {
    fn from(pattern: Pattern) -> Self {
        Self { population: pattern.population(), bounds: pattern.bounding_box() }
    }
}

impl Tally {
    /// Counts the cells not in state 0, or only those in odd states.
    pub fn of(engine: &dyn FlatEngine, origin: &Point, odd_only: bool) -> Self {
        Self::from_survey(scan(engine, odd_only), origin)
    }

    pub fn from_survey(Survey { population, extent: [across, down], .. }: Survey, origin: &Point) -> Self {
        let bounds = (population > 0).then(|| {
            Rect::new(
                origin.offset(across.start, down.start),
                across.end.abs_diff(across.start),
                down.end.abs_diff(down.start),
            )
        });
        Self { population: population.into(), bounds }
    }
}

fn scan(engine: &dyn FlatEngine, odd_only: bool) -> Survey {
    let (isa, mut population) = (Isa::best(), 0u64);
    let (mut left, mut top, mut right, mut bottom) = (i64::MAX, i64::MAX, i64::MIN, i64::MIN);
    engine.scan(&mut |x, y, planes| {
        let rows = occupied(if odd_only { &planes[..1] } else { planes });
        let columns = rows.iter().fold(0, |any, row| any | row);
        if let Some((first, last)) =
            rows.iter().position(|&row| row != 0).zip(rows.iter().rposition(|&row| row != 0))
        {
            population += u64::from(count_cells(isa, &rows));
            (left, right) = (
                left.min(x + i64::from(columns.trailing_zeros())),
                right.max(x + i64::from(columns.ilog2())),
            );
            (top, bottom) = (top.min(y + first as i64), bottom.max(y + last as i64));
        }
    });
    Survey { population, extent: [left..right + 1, top..bottom + 1], ..Survey::default() }
}
