//! Messages as bytes, for a Web Worker. Both ends are the same build, so the bytes need no version.

use serde::{Serialize, de::DeserializeOwned};

use super::{Input, Output};

/// A message that could not be turned into bytes, or bytes that are no message.
#[derive(Debug, thiserror::Error)]
#[error("a message between the interface and its session was damaged: {0}")]
pub struct WireError(#[from] postcard::Error);

/// An [`Input`] or an [`Output`]. Pixels and files are copied whole, and never looked at.
pub trait Message: Serialize + DeserializeOwned {
    /// The message as bytes.
    fn to_bytes(&self) -> Result<Vec<u8>, WireError> {
        // A vector that grew by doubling would take twice the memory of a frame or a file.
        let length = postcard::serialize_with_flavor(self, postcard::ser_flavors::Size::default())?;
        Ok(postcard::to_extend(self, Vec::with_capacity(length))?)
    }

    /// The message that gave these bytes.
    fn from_bytes(bytes: &[u8]) -> Result<Self, WireError> {
        Ok(postcard::from_bytes(bytes)?)
    }
}

impl Message for Input {}
impl Message for Output {}
