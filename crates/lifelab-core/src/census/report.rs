//! What a census has found.

use std::ops::Range;

use serde::Serialize;

use crate::{
    Error, Notice,
    analysis::census::{Census, Fate, Plan, Symmetry},
    serial::Pairs,
};

/// How many of the longest-lived soups a report names.
const LONGEST_LIVED: usize = 5;

/// What a census has found.
#[derive(Serialize)]
#[allow(missing_docs, reason = "docs/analysis.md describes the keys")]
pub struct Report {
    pub rule: String,
    pub seed: u64,
    pub size: Pairs<&'static str, u64>,
    pub symmetry: Symmetry,
    pub soups: u64,
    pub stopped: &'static str,
    pub objects: Pairs<String, u64>,
    pub names: Pairs<String, &'static str>,
    pub unfinished: Pairs<&'static str, u64>,
    pub samples: Pairs<String, u64>,
    pub longest_lived: Vec<LongLived>,
    pub search_seconds: f64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unverified: bool,
    /// Whether it has all the soups that were asked for.
    #[serde(skip)]
    pub is_complete: bool,
    /// How many of them were searched now, and not read from a checkpoint.
    #[serde(skip)]
    pub searched_now: u64,
    /// The census itself.
    #[serde(skip)]
    pub census: Census,
}

/// One of the soups that took longest to settle.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct LongLived {
    /// Its number.
    pub soup: u64,
    /// The generation at which it settled.
    pub lifespan: u64,
}

impl Report {
    /// The report of a census that was to search the soups of these numbers.
    pub(super) fn new(
        mut census: Census,
        wanted: Range<u64>,
        search_seconds: f64,
        mut warn: impl FnMut(Notice),
    ) -> Self {
        census.drop_caches();
        let longest = census.longest_lived(LONGEST_LIVED).unwrap_or_else(|error| {
            let error = Error::from(error).context("the longest-lived soups are left out");
            warn(Notice { message: error.to_string(), remedy: error.remedy() });
            Vec::new()
        });
        let (&Plan { ref rule, seed, size: (width, height), symmetry }, rows) =
            (census.plan(), census.objects());
        let fates = Fate::ALL.map(|fate| (fate.name(), census.unfinished(fate)));
        let fate_samples = fates.iter().filter_map(|&(name, found)| Some((name.to_owned(), found?.1)));
        let is_complete = census.searched() == wanted.end;
        Self {
            rule: rule.to_string(),
            seed,
            size: Pairs(vec![("width", width), ("height", height)]),
            symmetry,
            soups: census.searched(),
            stopped: if is_complete { "soups" } else { "interrupted" },
            objects: rows.iter().map(|row| (row.apgcode.to_owned(), row.count)).collect(),
            names: rows.iter().filter_map(|row| Some((row.apgcode.to_owned(), row.name?))).collect(),
            unfinished: fates
                .iter()
                .map(|&(name, found)| (name, found.map_or(0, |(count, _)| count)))
                .collect(),
            samples: rows.iter().map(|row| (row.apgcode.to_owned(), row.soup)).chain(fate_samples).collect(),
            longest_lived: longest.into_iter().map(|(soup, lifespan)| LongLived { soup, lifespan }).collect(),
            search_seconds,
            unverified: !census.is_verified(),
            is_complete,
            searched_now: census.searched() - wanted.start,
            census,
        }
    }
}
