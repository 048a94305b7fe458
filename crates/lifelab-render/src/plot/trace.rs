//! Population over time, as far as it is known.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::{Axis, Chart, Datum, Figure, Series, axis::grouped};

/// A trace tells apart at least this many parts of its length, which is more than a plot has pixels across.
pub(super) const COLUMNS: u32 = 1024;

/// A population that is followed for any number of generations, in constant memory.
///
/// It keeps the lowest and highest value of each span of generations, so no spike is lost. Generations that were
/// not recorded are gaps, which no line crosses.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    first: BigUint,
    /// In order. Two may overlap, but none lies within another.
    spans: Vec<Span>,
}

/// The generations since the first, and the population.
pub(super) type Sample = [f64; 2];

/// Consecutive generations, all of whose populations are known.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub first: Sample,
    pub last: Sample,
    pub lowest: Sample,
    pub highest: Sample,
}

impl Span {
    fn length(&self) -> f64 {
        self.last[0] - self.first[0]
    }

    /// Whether no generation lies between this span and a later one.
    fn joins(&self, later: &Self) -> bool {
        follows(self.last[0], later.first[0])
    }

    /// Takes in a span that starts within it, or just after it.
    fn absorb(&mut self, other: &Self) {
        if other.last[0] >= self.last[0] {
            self.last = other.last;
        }
        if other.lowest[1] < self.lowest[1] {
            self.lowest = other.lowest;
        }
        if other.highest[1] > self.highest[1] {
            self.highest = other.highest;
        }
    }
}

/// Whether `later` is at most one more than `steps`, as nearly as floats can tell.
fn follows(steps: f64, later: f64) -> bool {
    later - steps <= 1.0 + later * f64::EPSILON
}

impl Trace {
    /// An empty trace of a run that starts at this generation.
    pub fn new(first: BigUint) -> Self {
        Self { first, spans: Vec::new() }
    }

    /// Takes in the population after this many steps.
    pub fn record(&mut self, steps: u64, population: f64) {
        self.add([steps as f64, population]);
    }

    /// The same, for any number of steps.
    pub fn add(&mut self, sample: [f64; 2]) {
        self.insert(Span { first: sample, last: sample, lowest: sample, highest: sample });
    }

    /// Takes in a trace of the same run that starts no earlier.
    pub fn include(&mut self, other: &Self) {
        let offset = float(&(&other.first - &self.first));
        let moved = |[steps, population]: Sample| [(offset + steps).min(f64::MAX), population];
        for span in &other.spans {
            let [first, last, lowest, highest] =
                [span.first, span.last, span.lowest, span.highest].map(moved);
            self.insert(Span { first, last, lowest, highest });
        }
    }

    pub(super) fn insert(&mut self, mut span: Span) {
        let place = self.spans.partition_point(|known| known.last[0] < span.last[0]);
        if let Some(around) = self.spans.get_mut(place).filter(|known| known.first[0] <= span.first[0]) {
            return around.absorb(&span);
        }
        let within = self.spans.partition_point(|known| known.first[0] < span.first[0])
            ..self.spans.partition_point(|known| known.last[0] <= span.last[0]);
        self.spans[within.clone()].iter().for_each(|known| span.absorb(known));
        self.spans.splice(within, [span]);
        if self.spans.len() > 3 * COLUMNS as usize {
            self.condense();
        }
    }

    /// Leaves one span in each column of an even axis and of a logarithmic one, and the last. Where a column has a gap, its longest span is kept.
    fn condense(&mut self) {
        let Some(last) = self.spans.pop() else { return };
        let start = self.spans[0].first[0];
        let column = |span: &Span| {
            let (steps, all) = (span.first[0] - start, last.last[0] - start);
            [steps / all, steps.ln_1p() / all.ln_1p()].map(|share| (share * f64::from(COLUMNS)) as u32)
        };
        self.spans.dedup_by(|later, kept| {
            (column(later) == column(kept) && kept.joins(later)).then(|| kept.absorb(later)).is_some()
        });
        self.spans.dedup_by(|later, kept| {
            let is_same = column(later) == column(kept);
            if is_same && later.length() > kept.length() {
                *kept = *later;
            }
            is_same
        });
        self.spans.push(last);
    }

    /// Forgets all from this many steps on, and any span that is too coarse for the length that is left. Returns
    /// the first step that was forgotten.
    pub fn forget_from(&mut self, steps: f64) -> f64 {
        let widest =
            8.0 * (steps - self.spans.first().map_or(0.0, |span| span.first[0])) / f64::from(COLUMNS);
        let forgotten = self.spans.extract_if(.., |span| span.last[0] >= steps || span.length() > widest);
        forgotten.map(|span| span.first[0]).fold(steps, f64::min)
    }

    /// The first step after `steps` whose population is not known.
    pub fn gap_after(&self, steps: f64) -> f64 {
        let later = &self.spans[self.spans.partition_point(|span| span.last[0] <= steps)..];
        let mut known = steps;
        for span in later {
            if !follows(known, span.first[0]) {
                break;
            }
            known = span.last[0];
        }
        known + 1.0
    }

    /// Pairs of the steps and the population, in order, such that a line through them covers the whole range of
    /// each column. A pair that is not a number marks a gap.
    pub fn points(&self) -> Vec<[f64; 2]> {
        let stretch = |spans: &[Span]| {
            let extremes = spans.iter().flat_map(|span| [span.lowest, span.highest]);
            let mut points: Vec<_> =
                [spans[0].first].into_iter().chain(extremes).chain([spans[spans.len() - 1].last]).collect();
            points.sort_by(|one, other| one[0].total_cmp(&other[0]));
            points.dedup();
            points
        };
        self.spans.chunk_by(Span::joins).map(stretch).collect::<Vec<_>>().join(&[f64::NAN; 2])
    }

    /// The plot, with a line under its title that says what ran.
    pub fn figure(&self, subtitle: &str) -> Figure {
        self.chart(subtitle).figure()
    }

    /// The same, before it is laid out.
    pub fn chart(&self, subtitle: &str) -> Chart {
        // Floats cannot tell late generations apart.
        let (start, label) = match u32::try_from(&self.first) {
            Ok(first) => (f64::from(first), "Generation".to_owned()),
            Err(_) => (0.0, format!("Generations after {}", grouped(&self.first))),
        };
        let data = self.points().into_iter().map(|[steps, population]| Datum::new(start + steps, population));
        let note = match self.spans.is_sorted_by(Span::joins) {
            true => "",
            false => {
                "Each dot is a single generation. Those between the dots were not counted, and may differ."
            }
        };
        Chart {
            title: "Population over time".to_owned(),
            subtitle: subtitle.to_owned(),
            x: Axis::whole(label),
            y: Axis::whole("Population"),
            series: vec![Series { name: String::new(), data: data.collect() }],
            note: note.to_owned(),
        }
    }
}

/// The nearest finite float.
pub fn float(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::MAX).min(f64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_series_keeps_its_spikes_in_bounded_memory() {
        let mut trace = Trace::new(BigUint::ZERO);
        let spikes = std::collections::BTreeMap::from([(123_457, 900.0), (765_431, 1.0)]);
        (0..1_000_000).for_each(|steps| trace.record(steps, spikes.get(&steps).copied().unwrap_or(50.0)));
        let points = trace.points();
        assert!(trace.spans.len() <= 3 * COLUMNS as usize && trace.gap_after(0.0) == 1e6);
        assert!(points.contains(&[123_457.0, 900.0]) && points.contains(&[765_431.0, 1.0]));
    }

    #[test]
    fn a_gap_stays_until_it_is_filled() {
        let mut trace = Trace::default();
        [0, 1, 5, 9].into_iter().for_each(|steps| trace.record(steps, 3.0));
        let gaps = |trace: &Trace| trace.points().iter().filter(|point| point[0].is_nan()).count();
        assert_eq!((gaps(&trace), trace.gap_after(-1.0), trace.gap_after(4.0)), (2, 2.0, 6.0));
        let mut later = Trace::new(2u8.into());
        (0..7).for_each(|steps| later.record(steps, 3.0));
        trace.include(&later);
        assert_eq!((gaps(&trace), trace.gap_after(-1.0)), (0, 10.0));
        assert_eq!((trace.forget_from(4.0), trace.gap_after(-1.0)), (4.0, 4.0));
    }
}
