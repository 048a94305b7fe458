//! Asking the memory account before a pattern is copied.

use crate::{Error, Pattern, memory};

/// Sees that there is room for a changed copy of `pattern` beside it.
pub(crate) fn reserve_copy(pattern: &Pattern) -> Result<(), Error> {
    /// What a block takes beside its planes, with its share of the branches above it.
    const OVERHEAD: usize = 108;
    let ((_, height, root), mut bytes) = (pattern.tree(), 0);
    root.fold(height, &mut |block| bytes += OVERHEAD + size_of_val(block.planes()), &mut |_, _| ());
    Ok(memory::reserve(bytes as u64)?)
}
