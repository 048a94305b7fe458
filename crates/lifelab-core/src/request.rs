//! Declaring a request once, for every front end.
//!
//! A value is spelt in JSON as on a command line: `{"generations": "2^20", "size": "120x80"}`. A count below 2^64 may
//! also be a plain number.

use std::{num::NonZeroU64, path::PathBuf};

#[cfg(feature = "clap")]
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser, ValueParser};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use crate::{
    BigUint, EngineKind, Error, Isa, Lattice,
    format::{CountFrom, PairOrder, Stagger},
    numbers,
    pattern::{Amount, Density},
    render::Look,
    rule::Detail,
    start::Edges,
};

/// Declares a struct that has defaults, is read from JSON and, with the `clap` feature, is a group of options.
///
/// A field with `#[option(…)]` is read by its [`Parse`]. The attribute's arguments go to clap, the field's comment is
/// its help, and text after `=` is its default. A field with `#[serde(…)]` is left for a command to fill in.
macro_rules! request {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {$(
            $(#[doc = $doc:literal])*
            $(#[option($($option:tt)*)])?
            $(#[serde $serde:tt])?
            pub $field:ident: $type:ty $(= $default:literal)?,
        )*}
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, serde::Deserialize)]
        #[serde(default)]
        #[cfg_attr(feature = "clap", derive(clap::Args), group(skip))]
        pub struct $name {$(
            $(#[doc = $doc])*
            $(
                #[serde(deserialize_with = "crate::request::parsed")]
                #[cfg_attr(feature = "clap", arg(value_parser = <$type as $crate::request::Parse>::parser(), $($option)*))]
            )?
            $(#[cfg_attr(feature = "clap", arg(default_value = $default))])?
            $(#[serde $serde] #[cfg_attr(feature = "clap", arg(skip))])?
            pub $field: $type,
        )*}

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::request::request!(@default $($default)?)),* }
            }
        }
    };
    (@default) => { Default::default() };
    (@default $text:literal) => { $crate::request::Parse::parse($text).expect("the default is valid") };
}

/// Implements [`Parse`] by a function.
macro_rules! parsed_by {
    ($type:ty, $parse:expr) => {
        impl $crate::request::Parse for $type {
            fn parse(text: &str) -> Result<Self, String> {
                ($parse)(text)
            }
        }
    };
}

/// Implements [`Parse`] for a choice. It is given what messages call it, all its values, and the name of each.
macro_rules! named {
    ($type:ty, $what:literal, $all:expr, $name:expr) => {
        impl $crate::request::Parse for $type {
            fn parse(text: &str) -> Result<Self, String> {
                $crate::request::choice($what, text, &Vec::from_iter($all), $name)
            }

            #[cfg(feature = "clap")]
            fn parser() -> clap::builder::ValueParser {
                $crate::request::one_of::<Self>($all.into_iter().map($name))
            }
        }
    };
}

pub(crate) use {named, parsed_by, request};

/// Reads a request from a JSON object. What it leaves out has its default.
pub fn from_json<T: de::DeserializeOwned>(json: &str) -> Result<T, Error> {
    // By way of a `Value`, so that a message gives no position in text that the user never saw.
    serde_json::from_str(json).and_then(serde_json::from_value).map_err(|error| Error::usage(error, None))
}

/// A value that people type.
pub trait Parse: Clone + Send + Sync + 'static {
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

    /// What reads it, or one item of it, from a command line.
    #[cfg(feature = "clap")]
    fn parser() -> ValueParser {
        Self::parse.into()
    }
}

pub(crate) fn parsed<'de, D: Deserializer<'de>, T: Parse>(deserializer: D) -> Result<T, D::Error> {
    T::from_json(Value::deserialize(deserializer)?).map_err(de::Error::custom)
}

/// The one of `all` whose name is `text`.
pub(crate) fn choice<T: Copy>(
    what: &str,
    text: &str,
    all: &[T],
    name: fn(T) -> &'static str,
) -> Result<T, String> {
    all.iter().copied().find(|&choice| name(choice) == text).ok_or_else(|| {
        let names: Vec<_> = all.iter().copied().map(name).collect();
        format!("invalid value {text:?} for {what}; possible values: {}", names.join(", "))
    })
}

/// A parser whose help lists these names.
#[cfg(feature = "clap")]
pub(crate) fn one_of<T: Parse>(names: impl IntoIterator<Item = impl Into<PossibleValue>>) -> ValueParser {
    PossibleValuesParser::new(names).try_map(|name| T::parse(&name)).into()
}

impl<T: Parse> Parse for Option<T> {
    fn parse(text: &str) -> Result<Self, String> {
        T::parse(text).map(Some)
    }

    fn from_json(value: Value) -> Result<Self, String> {
        (!value.is_null()).then(|| T::from_json(value)).transpose()
    }

    #[cfg(feature = "clap")]
    fn parser() -> ValueParser {
        T::parser()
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

    #[cfg(feature = "clap")]
    fn parser() -> ValueParser {
        T::parser()
    }
}

impl Parse for PathBuf {
    fn parse(text: &str) -> Result<Self, String> {
        Ok(text.into())
    }

    /// A path need not be Unicode.
    #[cfg(feature = "clap")]
    fn parser() -> ValueParser {
        ValueParser::path_buf()
    }
}

impl Parse for Look {
    fn parse(text: &str) -> Result<Self, String> {
        choice("look", &text.to_ascii_lowercase(), &Self::ALL, Self::name)
    }

    #[cfg(feature = "clap")]
    fn parser() -> ValueParser {
        one_of::<Self>(Self::ALL.map(|look| PossibleValue::new(look.name()).help(look.description())))
    }
}

impl Parse for Detail {
    fn parse(text: &str) -> Result<Self, String> {
        choice("matrix", if COUNTS_ALIASES.contains(&text) { "counts" } else { text }, &Self::ALL, Self::name)
    }

    #[cfg(feature = "clap")]
    fn parser() -> ValueParser {
        let aliases = |detail| COUNTS_ALIASES.into_iter().filter(move |_| detail == Self::Counts);
        one_of::<Self>(Self::ALL.map(|detail| PossibleValue::new(detail.name()).aliases(aliases(detail))))
    }
}

const COUNTS_ALIASES: [&str; 2] = ["neighbours", "neighbors"];

/// An engine, or `None` for `auto`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Engine(pub Option<EngineKind>);

impl Engine {
    pub(crate) fn name(self) -> &'static str {
        self.0.map_or("auto", EngineKind::name)
    }
}

parsed_by!(String, |text: &str| Ok(text.to_owned()));
parsed_by!(bool, |text: &str| text.parse().map_err(|_| format!("{text} is neither true nor false")));
parsed_by!(i32, |text: &str| text.parse().map_err(|_| "write a whole number, as in 90 or -90".into()));
parsed_by!(f64, |text: &str| text.trim().parse().map_err(|_| "write a number, as in 8 or 0.25".into()));
parsed_by!(usize, |text| numbers::up_to(u32::MAX.into(), text).map(|number| number as usize));
parsed_by!(u64, numbers::word);
parsed_by!(NonZeroU64, |text| numbers::up_to(1 << 40, text)
    .map(|number| NonZeroU64::new(number).expect("it is from 1")));
parsed_by!(BigUint, numbers::whole);
parsed_by!((u64, u64), numbers::size);
parsed_by!(Amount, numbers::amount);
parsed_by!(Density, numbers::chance);
named!(CountFrom, "count_from", Self::ALL, Self::name);
named!(Edges, "edges", Self::ALL, Self::name);
named!(Engine, "engine", [None].into_iter().chain(EngineKind::ALL.map(Some)).map(Self), Self::name);
named!(Isa, "this processor's instruction set", Self::available(), Self::name);
named!(Lattice, "lattice", Self::ALL, Self::name);
named!(PairOrder, "pairs", Self::ALL, Self::name);
named!(Stagger, "stagger", [Self::Odd, Self::Even], |rows| if rows == Self::Odd { "odd" } else { "even" });
