//! Reading the caller's values.

use std::ffi::CStr;

use lifelab_binding::{Array, Class, Data, Sparse, Value};

use crate::{LifelabKind as Kind, LifelabValue, elements};

/// # Safety
/// Every pointer in `value` must lead to as much as its kind and shape say.
pub unsafe fn value(value: &LifelabValue, is_wide: bool) -> Result<Value, String> {
    let (&LifelabValue { kind, shape, data, items, .. }, count) = (value, value.shape.iter().product());
    let array = |class, data| {
        let shape = shape[..if shape[2] == 1 { 2 } else { 3 }].to_vec();
        Ok(Value::Array(Array { shape, class, data }))
    };
    // SAFETY: the caller promises what each arm reads.
    unsafe {
        macro_rules! numbers {
            ($class:ident, $type:ty) => {
                array(Class::$class, Data::of(elements(data.cast::<$type>(), count), |number| number as f64))
            };
        }
        let each = |count| elements(items, count).iter().map(|item| self::value(item, is_wide));
        match kind {
            Kind::Null => Ok(Value::Null),
            Kind::Logical => numbers!(Logical, u8),
            Kind::Uint8 => numbers!(Uint8, u8),
            Kind::Int8 => {
                let wider = Vec::from_iter(elements(data.cast::<i8>(), count).iter().map(|&number| i16::from(number)));
                array(Class::Int8, Data::of(&wider, f64::from))
            }
            Kind::Double => numbers!(Double, f64),
            Kind::Single => numbers!(Single, f32),
            Kind::Int16 => numbers!(Int16, i16),
            Kind::Uint16 => numbers!(Uint16, u16),
            Kind::Int32 => numbers!(Int32, i32),
            Kind::Uint32 => numbers!(Uint32, u32),
            Kind::Int64 if count == 1 && (*data.cast::<i64>()).unsigned_abs() > 1 << 53 => {
                Ok((*data.cast::<i64>()).to_string().into())
            }
            Kind::Uint64 if count == 1 && *data.cast::<u64>() > 1 << 53 => Ok((*data.cast::<u64>()).to_string().into()),
            Kind::Int64 => numbers!(Int64, i64),
            Kind::Uint64 => numbers!(Uint64, u64),
            Kind::Text if shape[0] > 1 => Err("a text must be one row; join its lines with newline characters".into()),
            Kind::Text if is_wide => String::from_utf16(elements(data.cast(), count)).map(Value::Text).map_err(|error| error.to_string()),
            Kind::Text => str::from_utf8(elements(data.cast(), count)).map(Value::from).map_err(|error| error.to_string()),
            Kind::List => each(count).collect::<Result<_, _>>().map(Value::List),
            Kind::Record => {
                let names = elements(items, count).iter().map(|item| CStr::from_ptr(item.name).to_string_lossy().into_owned());
                names.zip(each(count)).map(|(name, item)| Ok((name.into(), item?))).collect::<Result<_, _>>().map(Value::Record)
            }
            Kind::Sparse => match <[_; 3]>::try_from(each(3).collect::<Result<Vec<_>, _>>()?) {
                Ok([Value::Array(rows), Value::Array(columns), Value::Array(values)]) => {
                    Ok(Value::Sparse(Sparse { shape: [shape[0], shape[1]], rows, columns, values }.into()))
                }
                _ => Err("a sparse matrix has rows, columns and values".into()),
            },
            Kind::Other => Err("an argument must be real numbers of at most three dimensions, text, a cell array or one struct".into()),
        }
    }
}
