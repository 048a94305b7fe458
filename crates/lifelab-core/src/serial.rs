//! Reports as JSON, in which an integer of any length is a plain number.

use std::fmt::Display;

use serde::{Serialize, Serializer, ser};
use serde_json::value::RawValue;

/// Writes a report as JSON on one line.
pub fn json(report: &impl Serialize) -> String {
    serde_json::to_string(report).expect("the keys of a report are strings")
}

/// An integer of any length in a report.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Big<T>(pub T);

impl<T: Display> Serialize for Big<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let digits = self.0.to_string();
        match digits.parse() {
            Ok(small) => serializer.serialize_i64(small),
            Err(_) => RawValue::from_string(digits).map_err(ser::Error::custom)?.serialize(serializer),
        }
    }
}

/// A map in a report, whose keys keep their order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pairs<K, V>(pub Vec<(K, V)>);

impl<K: Serialize, V: Serialize> Serialize for Pairs<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<K, V> FromIterator<(K, V)> for Pairs<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().collect())
    }
}
