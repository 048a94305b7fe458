//! How requests and reports go through serde.
//!
//! In a request, a value is spelt as the command takes it: `{"generations": "2^20", "size": "120x80"}`. A count
//! below 2^64 may also be a plain number. In a report, an integer of any length is a plain JSON number.

use std::fmt::Display;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::{Value, value::RawValue};

use crate::{
    BigUint, EngineKind, Error, Lattice,
    format::{CountFrom, PairOrder, Stagger},
    numbers,
    pattern::Amount,
    render::Look,
    start::Edges,
};

/// Reads a request from a JSON object. What it leaves out has its default.
pub fn request<T: de::DeserializeOwned>(json: &str) -> Result<T, Error> {
    // By way of a `Value`, so that a message gives no position in text that the user never saw.
    serde_json::from_str(json).and_then(serde_json::from_value).map_err(|error| Error::usage(error, None))
}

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

/// A value that people type.
pub trait Parse: Sized {
    /// Reads it. The error says what to write.
    fn parse(text: &str) -> Result<Self, String>;

    /// Reads it from a field of a request.
    fn from_json(value: Value) -> Result<Self, String> {
        match value {
            Value::String(text) => Self::parse(&text),
            // A float is read by its shortest digits, so that 1e23 is that power of ten.
            _ if value.is_f64() => Self::parse(&value.as_f64().unwrap_or_default().to_string()),
            _ => Self::parse(&value.to_string()),
        }
    }
}

/// Reads a field with `#[serde(deserialize_with = "parsed")]`.
pub fn parsed<'de, D: Deserializer<'de>, T: Parse>(deserializer: D) -> Result<T, D::Error> {
    T::from_json(Value::deserialize(deserializer)?).map_err(de::Error::custom)
}

impl<T: Parse> Parse for Option<T> {
    fn parse(text: &str) -> Result<Self, String> {
        T::parse(text).map(Some)
    }

    fn from_json(value: Value) -> Result<Self, String> {
        (!value.is_null()).then(|| T::from_json(value)).transpose()
    }
}

/// One value stands for a list of one.
impl<T: Parse> Parse for Vec<T> {
    fn parse(text: &str) -> Result<Self, String> {
        Ok(vec![T::parse(text)?])
    }

    fn from_json(value: Value) -> Result<Self, String> {
        match value {
            Value::Array(values) => values.into_iter().map(T::from_json).collect(),
            value => Option::from_json(value).map(Self::from_iter),
        }
    }
}

/// Implements [`Parse`] by a function.
macro_rules! parsed_by {
    ($type:ty, $parse:expr) => {
        impl $crate::serial::Parse for $type {
            fn parse(text: &str) -> Result<Self, String> {
                ($parse)(text)
            }
        }
    };
}

/// Implements [`Parse`] for an enum that has `ALL` and `name`. The second argument is what messages call it.
macro_rules! named {
    ($type:ty, $what:literal) => {
        $crate::serial::parsed_by!($type, |text| $crate::serial::choice(
            $what,
            text,
            &<$type>::ALL,
            <$type>::name
        ));
    };
}

#[allow(unused_imports, reason = "an operation may name an enum of its own")]
pub(crate) use {named, parsed_by};

/// The one of `choices` whose name is `text`.
pub fn choice<T: Copy>(
    what: &str,
    text: &str,
    choices: &[T],
    name: fn(T) -> &'static str,
) -> Result<T, String> {
    choices.iter().copied().find(|&choice| name(choice) == text).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&choice| name(choice)).collect();
        format!("invalid value {text:?} for {what}; possible values: {}", names.join(", "))
    })
}

parsed_by!(u64, numbers::word);
parsed_by!(BigUint, numbers::whole);
parsed_by!((u64, u64), numbers::size);
parsed_by!(Amount, numbers::amount);
parsed_by!(Stagger, |text| {
    choice("stagger", text, &[Self::Odd, Self::Even], |rows| if rows == Self::Odd { "odd" } else { "even" })
});
named!(CountFrom, "count_from");
named!(Edges, "edges");
named!(EngineKind, "engine");
named!(Lattice, "lattice");
named!(Look, "look");
named!(PairOrder, "pairs");
