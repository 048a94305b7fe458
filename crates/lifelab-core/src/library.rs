//! The built-in patterns, and the `library` operation that describes them.

pub use lifelab_formats::library::*;
use serde::{Deserialize, Serialize, Serializer, ser::SerializeMap};

/// Which patterns to describe.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    /// Words that each pattern must match. With none, every pattern does.
    pub query: String,
}

/// Describes the patterns that match.
pub fn describe(request: &Request) -> Vec<Report> {
    search(&request.query).into_iter().map(Report).collect()
}

/// All that is known of a pattern, without its cells.
#[derive(Clone, Copy, Debug)]
pub struct Report(pub &'static Entry);

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (entry, snapshot) = (self.0, self.0.document().snapshot);
        let (width, height) = snapshot.pattern.bounding_box().and_then(|bounds| bounds.size()).unzip();
        let (dx, dy) = entry.displacement.unzip();
        let mut keys = serializer.serialize_map(None)?;
        keys.serialize_entry("name", entry.name)?;
        keys.serialize_entry("aliases", &entry.aliases)?;
        keys.serialize_entry("kind", entry.kind)?;
        keys.serialize_entry("description", entry.description)?;
        keys.serialize_entry("discoverer", &entry.discoverer)?;
        keys.serialize_entry("year", &entry.year)?;
        keys.serialize_entry("rule", &snapshot.rule_string())?;
        keys.serialize_entry("population", &u64::try_from(snapshot.pattern.population()).ok())?;
        keys.serialize_entry("width", &width)?;
        keys.serialize_entry("height", &height)?;
        keys.serialize_entry("period", &entry.period)?;
        keys.serialize_entry("dx", &dx)?;
        keys.serialize_entry("dy", &dy)?;
        keys.serialize_entry("growth", &entry.growth)?;
        keys.serialize_entry("lifespan", &entry.lifespan)?;
        keys.serialize_entry("final_population", &entry.final_population)?;
        keys.end()
    }
}
