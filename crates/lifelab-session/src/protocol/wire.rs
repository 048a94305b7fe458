//! Messages as bytes, for a Web Worker. Both ends are the same build, so the bytes need no version.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::DeserializeOwned};
use thiserror::Error;

use super::{Command, Event};

/// A message that could not be turned into bytes, or bytes that are no message.
#[derive(Debug, Error)]
#[error("a message between the interface and its session was damaged: {0}")]
pub struct WireError(#[from] postcard::Error);

/// A [`Command`] or an [`Event`]. Pixels and files are copied whole, and never looked at.
pub trait Message: Serialize + DeserializeOwned {
    /// The message as bytes.
    fn to_bytes(&self) -> Result<Vec<u8>, WireError> {
        Ok(postcard::to_stdvec(self)?)
    }

    /// The message that gave these bytes.
    fn from_bytes(bytes: &[u8]) -> Result<Self, WireError> {
        Ok(postcard::from_bytes(bytes)?)
    }
}

impl Message for Command {}
impl Message for Event {}

/// A rule as its name, and its file if it has one.
pub(super) mod rule {
    use lifelab_core::{
        Rule,
        rule::{RuleSources, RuleSpec},
    };

    use super::*;

    pub fn serialize<S: Serializer>(rule: &Rule, serializer: S) -> Result<S::Ok, S::Error> {
        (rule.to_string(), rule.file_text()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rule, D::Error> {
        let (name, embedded) = <(String, Option<String>)>::deserialize(deserializer)?;
        let spec = RuleSpec::parse(&name, &RuleSources { embedded, ..RuleSources::default() });
        spec.map(|spec| spec.rule).map_err(serde::de::Error::custom)
    }
}

/// A grid as its suffix.
pub(super) mod space {
    use lifelab_core::Space;

    use super::*;

    pub fn serialize<S: Serializer>(space: &Space, serializer: S) -> Result<S::Ok, S::Error> {
        space.to_string().strip_prefix(':').serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Space, D::Error> {
        let suffix = Option::<String>::deserialize(deserializer)?;
        suffix.map_or(Ok(Space::PLANE), |suffix| suffix.parse().map_err(serde::de::Error::custom))
    }
}

/// A document as a file.
pub(super) mod document {
    use lifelab_core::format::{self, Document, ReadOptions};
    use serde_bytes::ByteBuf;

    use super::*;

    pub fn serialize<S: Serializer>(document: &Document, serializer: S) -> Result<S::Ok, S::Error> {
        let file = crate::storage::lossless(document, false).map_err(serde::ser::Error::custom)?;
        serializer.serialize_bytes(&file)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Box<Document>, D::Error> {
        let file = ByteBuf::deserialize(deserializer)?;
        format::read(&file[..], &ReadOptions { ignore_scripts: true, ..ReadOptions::default() })
            .map(Box::new)
            .map_err(serde::de::Error::custom)
    }
}
