//! Messages as bytes, for a Web Worker. Both ends are the same build, so the bytes need no version.

use serde::{Serialize, de::DeserializeOwned};

use super::{Input, Output};

/// An [`Input`] or an [`Output`]. Pixels and files are copied whole, and never looked at.
pub trait Message: Serialize + DeserializeOwned {
    /// The message as bytes.
    fn to_bytes(&self) -> postcard::Result<Vec<u8>> {
        // A vector that grew by doubling would take twice the memory of a frame or a file.
        let length = postcard::serialize_with_flavor(self, postcard::ser_flavors::Size::default())?;
        postcard::to_extend(self, Vec::with_capacity(length))
    }

    /// The message that gave these bytes.
    fn from_bytes(bytes: &[u8]) -> postcard::Result<Self> {
        postcard::from_bytes(bytes)
    }
}

impl Message for Input {}
impl Message for Output {}
