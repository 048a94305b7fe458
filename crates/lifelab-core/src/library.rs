//! The built-in patterns, and the `library` operation that describes them.

pub use lifelab_formats::library::*;
use serde::{Deserialize, Serialize};

/// Which patterns to describe.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    /// Words that each pattern must match. With none, every pattern does.
    pub query: String,
}

/// Describes the patterns that match.
pub fn describe(request: &Request) -> Vec<Report> {
    search(&request.query).into_iter().map(Report::new).collect()
}

/// All that is known of a pattern, without its cells.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "docs/command.md describes the keys")]
pub struct Report {
    pub name: &'static str,
    pub aliases: Vec<&'static str>,
    pub kind: &'static str,
    pub description: &'static str,
    pub discoverer: Option<&'static str>,
    pub year: Option<u16>,
    pub rule: String,
    pub population: Option<u64>,
    pub width: Option<u64>,
    pub height: Option<u64>,
    pub period: Option<u64>,
    pub dx: Option<i64>,
    pub dy: Option<i64>,
    pub growth: Option<u64>,
    pub lifespan: Option<u64>,
    pub final_population: Option<u64>,
}

impl Report {
    /// Describes one pattern.
    pub fn new(entry: &Entry) -> Self {
        let Entry { name, kind, description, discoverer, year, period, growth, lifespan, .. } = *entry;
        let snapshot = entry.document().snapshot;
        let (width, height) = snapshot.pattern.bounding_box().and_then(|bounds| bounds.size()).unzip();
        let (dx, dy) = entry.displacement.unzip();
        Self {
            name,
            aliases: entry.aliases.clone(),
            kind,
            description,
            discoverer,
            year,
            rule: snapshot.rule_string(),
            population: snapshot.pattern.population().try_into().ok(),
            width,
            height,
            period,
            dx,
            dy,
            growth,
            lifespan,
            final_population: entry.final_population,
        }
    }
}
