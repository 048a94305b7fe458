//! The points of the population graph.

/// Pairs of a generation and its population, in order.
#[derive(Default)]
pub(crate) struct Populations(Vec<[f64; 2]>);

impl Populations {
    const MOST: usize = 1024;

    pub fn points(&self) -> &[[f64; 2]] {
        &self.0
    }

    pub fn add(&mut self, point @ [generation, _]: [f64; 2]) {
        if let Err(place) = self.0.binary_search_by(|[known, _]| known.total_cmp(&generation)) {
            self.0.insert(place, point);
        }
        if self.0.len() > Self::MOST {
            let last = self.0[Self::MOST][0];
            let spacing = (last - self.0[0][0]) / (Self::MOST / 2) as f64;
            self.0.dedup_by(|[later, _], [kept, _]| *later - *kept < spacing && *later < last);
        }
    }

    pub fn forget_from(&mut self, generation: f64) {
        self.0.retain(|[known, _]| *known < generation);
    }
}
