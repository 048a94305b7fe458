//! A reply as a tree that C can walk.

use std::{
    any::Any,
    ffi::{CString, c_void},
    ptr, slice,
};

use lifelab_binding::{Array, Class, Data, Value};

use crate::{LifelabKind as Kind, LifelabValue};

/// The elements of an array or a text, and the type in which they are written out.
type Elements = (Kind, Data);

/// The tree's root, and everything that the tree points to.
#[repr(C)]
pub struct Reply {
    root: LifelabValue,
    _parts: Vec<Box<dyn Any>>,
}

impl Reply {
    pub fn new(value: Value, is_wide: bool) -> Self {
        let mut builder = Builder { parts: Vec::new(), is_wide };
        Self { root: builder.value(value), _parts: builder.parts }
    }
}

struct Builder {
    parts: Vec<Box<dyn Any>>,
    is_wide: bool,
}

impl Builder {
    /// The address of the first item. It holds until the reply is freed, since moving a vector moves no item.
    fn keep<T: 'static>(&mut self, items: Vec<T>) -> *const T {
        let first = items.as_ptr();
        self.parts.push(Box::new(items));
        first
    }

    fn leaf(&mut self, kind: Kind, shape: [usize; 3], elements: Elements) -> LifelabValue {
        LifelabValue {
            kind,
            name: ptr::null(),
            shape,
            data: self.keep(vec![elements]).cast(),
            items: ptr::null(),
        }
    }

    fn branch(&mut self, kind: Kind, items: Vec<LifelabValue>) -> LifelabValue {
        LifelabValue {
            kind,
            name: ptr::null(),
            shape: [items.len(), 1, 1],
            data: ptr::null(),
            items: self.keep(items),
        }
    }

    fn list(&mut self, items: impl IntoIterator<Item = Value>) -> LifelabValue {
        let items = items.into_iter().map(|item| self.value(item)).collect();
        self.branch(Kind::List, items)
    }

    fn value(&mut self, value: Value) -> LifelabValue {
        match value {
            Value::Null => self.branch(Kind::Null, Vec::new()),
            Value::Array(Array { shape, class, data }) => {
                let shape = [0, 1, 2].map(|axis| shape.get(axis).copied().unwrap_or(1));
                self.leaf(kind(class), shape, (kind(class), data))
            }
            Value::Text(text) if self.is_wide => {
                let units = Vec::from_iter(text.encode_utf16().map(f64::from));
                self.leaf(Kind::Text, [1, units.len(), 1], (Kind::Uint16, Data::Numbers(units)))
            }
            Value::Text(text) => {
                self.leaf(Kind::Text, [1, text.len(), 1], (Kind::Uint8, Data::Bytes(text.into())))
            }
            Value::Texts(texts) => self.list(texts.into_iter().map(|text| text.unwrap_or_default().into())),
            Value::List(items) => self.list(items),
            Value::Sparse(sparse) => {
                let (shape, parts) = (sparse.shape, [sparse.rows, sparse.columns, sparse.values]);
                LifelabValue {
                    kind: Kind::Sparse,
                    shape: [shape[0], shape[1], 1],
                    ..self.list(parts.map(Value::Array))
                }
            }
            Value::Record(fields) | Value::Table(fields) => {
                let item = |(name, value): (std::borrow::Cow<'_, str>, Value)| {
                    let name = CString::new(&*name).unwrap_or_default().into_bytes_with_nul();
                    LifelabValue { name: self.keep(name).cast(), ..self.value(value) }
                };
                let items = fields.into_iter().map(item).collect();
                self.branch(Kind::Record, items)
            }
        }
    }
}

fn kind(class: Class) -> Kind {
    match class {
        Class::Logical => Kind::Logical,
        Class::Double => Kind::Double,
        Class::Single => Kind::Single,
        Class::Int8 => Kind::Int8,
        Class::Uint8 => Kind::Uint8,
        Class::Int16 => Kind::Int16,
        Class::Uint16 => Kind::Uint16,
        Class::Int32 => Kind::Int32,
        Class::Uint32 => Kind::Uint32,
        Class::Int64 => Kind::Int64,
        Class::Uint64 => Kind::Uint64,
    }
}

/// # Safety
/// `destination` must have room for the elements of `value`, in their type.
pub unsafe fn copy(value: &LifelabValue, (kind, data): &Elements, destination: *mut c_void) {
    let count = value.shape.iter().product();
    macro_rules! write_as {
        ($type:ty) => {{
            // SAFETY: the caller promises the room, and the elements are only written.
            let elements = unsafe { slice::from_raw_parts_mut(destination.cast::<$type>(), count) };
            data.copy_to(elements, |number| number as $type)
        }};
    }
    // The signed types only ever hold states, which have the same bits without a sign.
    match kind {
        _ if count == 0 => {}
        Kind::Double => write_as!(f64),
        Kind::Single => write_as!(f32),
        Kind::Int16 | Kind::Uint16 => write_as!(u16),
        Kind::Int32 | Kind::Uint32 => write_as!(u32),
        Kind::Int64 | Kind::Uint64 => write_as!(u64),
        _ => write_as!(u8),
    }
}
