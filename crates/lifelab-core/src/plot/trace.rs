//! Population over time.

use num_bigint::BigUint;

use super::{Axis, Chart, Datum, Figure, Series, axis::grouped};

/// Half as many are still more than a plot has pixels across.
const MOST_SPANS: u64 = 4096;

/// A population that is followed for any number of generations, in constant memory.
///
/// It keeps the lowest and highest value of each span of generations, so no spike is lost.
#[derive(Clone, Debug)]
pub struct Trace {
    first: BigUint,
    /// A span is 2 to this power generations long.
    doublings: u32,
    spans: Vec<Span>,
    latest: Option<Sample>,
}

/// The generations since the first, and the population.
type Sample = (u64, f64);

#[derive(Clone, Copy, Debug)]
struct Span {
    lowest: Sample,
    highest: Sample,
}

impl Span {
    fn absorb(&mut self, later: Self) {
        if later.lowest.1 < self.lowest.1 {
            self.lowest = later.lowest;
        }
        if later.highest.1 > self.highest.1 {
            self.highest = later.highest;
        }
    }
}

impl Trace {
    /// An empty trace of a run that starts at this generation.
    pub fn new(first: BigUint) -> Self {
        Self { first, doublings: 0, spans: Vec::new(), latest: None }
    }

    /// Takes in the population after this many steps, which are more than at the last call.
    pub fn record(&mut self, steps: u64, population: f64) {
        while steps >> self.doublings >= MOST_SPANS {
            self.doublings += 1;
            self.spans.dedup_by(|later, earlier| {
                let is_same = (later.lowest.0 ^ earlier.lowest.0) >> self.doublings == 0;
                is_same.then(|| earlier.absorb(*later)).is_some()
            });
        }
        let span = Span { lowest: (steps, population), highest: (steps, population) };
        match self.spans.last_mut() {
            Some(last) if (last.lowest.0 ^ steps) >> self.doublings == 0 => last.absorb(span),
            _ => self.spans.push(span),
        }
        self.latest = Some((steps, population));
    }

    /// The plot, with a line under its title that says what ran.
    pub fn figure(&self, subtitle: &str) -> Figure {
        let mut samples: Vec<Sample> =
            self.spans.iter().flat_map(|span| [span.lowest, span.highest]).chain(self.latest).collect();
        samples.sort_by_key(|&(steps, _)| steps);
        samples.dedup();
        // Floats cannot tell late generations apart.
        let (start, label) = match u32::try_from(&self.first) {
            Ok(first) => (f64::from(first), "Generation".to_owned()),
            Err(_) => (0.0, format!("Generations after {}", grouped(&self.first))),
        };
        let data = samples.iter().map(|&(steps, population)| Datum::new(start + steps as f64, population));
        let chart = Chart {
            title: "Population over time".to_owned(),
            subtitle: subtitle.to_owned(),
            x: Axis::whole(label),
            y: Axis::whole("Population"),
            series: vec![Series { name: String::new(), data: data.collect() }],
            note: String::new(),
        };
        chart.figure()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_series_keeps_its_spikes_in_bounded_memory() {
        let mut trace = Trace::new(BigUint::ZERO);
        for steps in 0..1_000_000 {
            trace.record(
                steps,
                match steps {
                    123_457 => 900.0,
                    765_431 => 1.0,
                    _ => 50.0,
                },
            );
        }
        assert!(trace.spans.len() <= MOST_SPANS as usize);
        assert!(trace.spans.iter().any(|span| span.highest == (123_457, 900.0)));
        assert!(trace.spans.iter().any(|span| span.lowest == (765_431, 1.0)));
    }
}
