//! lifelab's C interface: one function that takes and gives trees of values. The MEX file in `matlab/` is built on it.
//! `lifelab_binding` describes the replies.

mod arguments;
mod incoming;
mod outgoing;

use std::{
    ffi::{CStr, c_char, c_void},
    panic, slice,
};

use lifelab_binding::{Language, refusal};

/// What a value is.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LifelabKind {
    /// No value.
    Null,
    /// An array with a byte for each element, which is 0 or 1.
    Logical,
    /// An array of `double`. NaN is a missing number.
    Double,
    /// An array of `float`.
    Single,
    /// An array of `int8_t`.
    Int8,
    /// An array of `uint8_t`.
    Uint8,
    /// An array of `int16_t`.
    Int16,
    /// An array of `uint16_t`.
    Uint16,
    /// An array of `int32_t`.
    Int32,
    /// An array of `uint32_t`.
    Uint32,
    /// An array of `int64_t`.
    Int64,
    /// An array of `uint64_t`.
    Uint64,
    /// A string, whose code units are its elements. It has no terminator.
    Text,
    /// A sparse matrix. Its three items are arrays: the rows and the columns, both from 1, and the values.
    Sparse,
    /// Items without names.
    List,
    /// Items with names.
    Record,
    /// Something that lifelab cannot take.
    Other,
}

/// An argument, a reply, or a part of either.
#[repr(C)]
pub struct LifelabValue {
    /// What it is.
    pub kind: LifelabKind,
    /// Its name within a record, which ends in a zero. Elsewhere it is null.
    pub name: *const c_char,
    /// The numbers of rows, of columns and of grids. The elements of a list, a record or a text are their product.
    pub shape: [usize; 3],
    /// In an argument, the elements of an array or a text, column by column. In a reply, `lifelab_copy` gives those.
    pub data: *const c_void,
    /// The items of a list, a record or a sparse matrix.
    pub items: *const LifelabValue,
}

/// Calls the function of this name. The `count` values are its arguments as MATLAB
/// passes them: some by position, and then names that alternate with values. `unit_bytes` is 1 if text is in UTF-8, and
/// 2 if it is in UTF-16. The reply is never null, and goes to `lifelab_free`.
///
/// # Safety
/// `name` must end in a zero. Every pointer in the values must lead to as much as their kinds and shapes say.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lifelab_call(
    name: *const c_char,
    values: *const LifelabValue,
    count: usize,
    unit_bytes: usize,
) -> *mut LifelabValue {
    let is_wide = unit_bytes == 2;
    let reply = panic::catch_unwind(|| {
        // SAFETY: the caller promises the zero.
        let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
        // SAFETY: the caller promises that the values are whole.
        let values = unsafe { elements(values, count).iter().map(|value| incoming::value(value, is_wide)) };
        match values.collect::<Result<_, _>>().and_then(|values| arguments::named(&name, values)) {
            Ok(arguments) => lifelab_binding::call(Language::Matlab, &name, arguments),
            Err(cause) => refusal(Language::Matlab, &cause),
        }
    });
    let reply = reply.unwrap_or_else(|_| refusal(Language::Matlab, "lifelab has a bug"));
    Box::into_raw(Box::new(outgoing::Reply::new(reply, is_wide))).cast()
}

/// Writes the elements of an array or a text in a reply.
///
/// # Safety
/// `value` must be such a part of a reply, and `destination` must have room for its elements, of the type of its kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lifelab_copy(value: *const LifelabValue, destination: *mut c_void) {
    // SAFETY: the caller promises both, and `Reply` points `data` at the elements that it keeps.
    unsafe { outgoing::copy(&*value, &*(*value).data.cast(), destination) }
}

/// Frees a reply with all its parts.
///
/// # Safety
/// `reply` must come from `lifelab_call`, and must not be used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lifelab_free(reply: *mut LifelabValue) {
    // SAFETY: `lifelab_call` boxed a `Reply`, whose first field is the value.
    drop(unsafe { Box::from_raw(reply.cast::<outgoing::Reply>()) });
}

/// # Safety
/// Unless `count` is 0, `first` must lead to that many elements.
unsafe fn elements<'a, T>(first: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller promises it. An empty array may have a null pointer.
    if count == 0 { &[] } else { unsafe { slice::from_raw_parts(first, count) } }
}
