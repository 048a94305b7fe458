//! The compiled part of the R package in `r/`: R's values as [`Value`]s, and back.
//!
//! It does without savvy's attribute, whose panic hook prints through R from whichever thread has panicked.

use std::panic::{self, AssertUnwindSafe};

use lifelab_binding::{Array, Class, Data, Fields, Language, Value};
use savvy::{
    ListSexp, NotAvailableValue, NullSexp, OwnedIntegerSexp, OwnedListSexp, OwnedLogicalSexp, OwnedRawSexp,
    OwnedRealSexp, OwnedStringSexp, Result, Sexp, StringSexp, TypedSexp, ffi::SEXP, savvy_err,
};

/// R's `NA` among integers and logicals.
const NA: i32 = i32::MIN;

/// Calls the function of this name with a list of arguments. An error comes back as a tagged pointer, for `init.c`.
///
/// # Safety
/// R must call it, on its own thread, with two of its values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lifelab_r_call(name: SEXP, arguments: SEXP) -> SEXP {
    let call = || {
        let (name, arguments) = (StringSexp::try_from(Sexp(name))?, ListSexp::try_from(Sexp(arguments))?);
        let name = name.iter().next().unwrap_or_default();
        to_r(&lifelab_binding::call(Language::R, name, fields(&arguments)))
    };
    let result =
        panic::catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|_| Err(savvy_err!("lifelab has a bug")));
    result.map_or_else(savvy::handle_error, |value| value.0)
}

fn fields(list: &ListSexp) -> Fields {
    list.iter().map(|(name, value)| (name.to_owned().into(), from_r(value))).collect()
}

/// What has no counterpart becomes an empty record, which no function takes.
fn from_r(value: Sexp) -> Value {
    let dimensions = value.get_dim().map(|sides| Vec::from_iter(sides.iter().map(|&side| side as usize)));
    let array = |class, length, data| {
        Value::Array(Array { shape: dimensions.unwrap_or_else(|| vec![length]), class, data })
    };
    let integers =
        |elements| Data::of(elements, |number: i32| if number == NA { f64::NAN } else { number.into() });
    // The codes of a factor and the bits of an integer64 are not the numbers that they show.
    if value
        .get_class()
        .is_some_and(|classes| classes.iter().any(|class| ["factor", "integer64"].contains(class)))
    {
        return Value::Record(Vec::new());
    }
    match value.into_typed() {
        TypedSexp::Null(_) => Value::Null,
        TypedSexp::Real(own) => array(Class::Double, own.len(), Data::of(own.as_slice(), |number| number)),
        TypedSexp::Integer(own) => array(Class::Int32, own.len(), integers(own.as_slice())),
        TypedSexp::Logical(own) => array(Class::Logical, own.len(), integers(own.as_slice_raw())),
        TypedSexp::Raw(own) => array(Class::Uint8, own.len(), Data::Bytes(own.to_vec())),
        TypedSexp::String(own) => match &own.to_vec()[..] {
            [only] if !only.is_na() => (*only).into(),
            all => Value::Texts(all.iter().map(|text| (!text.is_na()).then(|| text.to_string())).collect()),
        },
        TypedSexp::List(own) if own.names_iter().any(|name| !name.is_empty()) => Value::Record(fields(&own)),
        TypedSexp::List(own) => Value::List(own.values_iter().map(from_r).collect()),
        _ => Value::Record(Vec::new()),
    }
}

/// The result is not protected, so it must be stored or returned before R allocates again.
fn to_r(value: &Value) -> Result<Sexp> {
    match value {
        Value::Null | Value::Sparse(_) => Ok(NullSexp.into()),
        Value::Array(own) => array(own),
        Value::Text(text) => OwnedStringSexp::try_from_scalar(text)?.into(),
        Value::Texts(texts) => {
            let mut strings = OwnedStringSexp::new(texts.len())?;
            for (index, text) in texts.iter().enumerate() {
                match text {
                    Some(text) => strings.set_elt(index, text)?,
                    None => strings.set_na(index)?,
                }
            }
            strings.into()
        }
        Value::List(items) => {
            let mut list = OwnedListSexp::new(items.len(), false)?;
            items.iter().enumerate().try_for_each(|(index, item)| list.set_value(index, to_r(item)?))?;
            list.into()
        }
        Value::Record(fields) => record(fields)?.into(),
        Value::Table(columns) => {
            let mut frame = record(columns)?;
            let rows = match columns.first().map(|(_, column)| column) {
                Some(Value::Array(numbers)) => numbers.count(),
                Some(Value::Texts(texts)) => texts.len(),
                Some(Value::List(items)) => items.len(),
                _ => 0,
            };
            // This is how R stores the row names 1 to n.
            let names = OwnedIntegerSexp::try_from_slice([NA, -i32::try_from(rows)?])?;
            frame.set_attrib("row.names", Sexp(names.inner()))?;
            frame.set_class(["data.frame"])?;
            frame.into()
        }
    }
}

fn record(fields: &Fields) -> Result<OwnedListSexp> {
    let mut list = OwnedListSexp::new(fields.len(), true)?;
    for (index, (name, value)) in fields.iter().enumerate() {
        list.set_name(index, name)?;
        list.set_value(index, to_r(value)?)?;
    }
    Ok(list)
}

fn array(Array { shape, class, data }: &Array) -> Result<Sexp> {
    let count = shape.iter().product();
    let integer = |number: f64| if number.is_nan() { NA } else { number as i32 };
    macro_rules! filled {
        ($vector:ty, $elements:expr, $from_number:expr) => {{
            // SAFETY: every element is written before R can read it.
            let mut vector = unsafe { <$vector>::new_without_init(count) }?;
            if count > 0 {
                data.copy_to($elements(&mut vector), $from_number);
            }
            if shape.len() > 1 {
                vector.set_dim(shape)?;
            }
            vector.into()
        }};
    }
    match class {
        Class::Logical => filled!(OwnedLogicalSexp, truths, integer),
        Class::Int32 => filled!(OwnedIntegerSexp, OwnedIntegerSexp::as_mut_slice, integer),
        Class::Uint8 => filled!(OwnedRawSexp, OwnedRawSexp::as_mut_slice, |number| number as u8),
        _ => filled!(OwnedRealSexp, OwnedRealSexp::as_mut_slice, |number| if number.is_nan() {
            f64::na()
        } else {
            number
        }),
    }
}

/// savvy sets logicals only one at a time.
fn truths(vector: &mut OwnedLogicalSexp) -> &mut [i32] {
    // SAFETY: it is a logical vector of that length, which stays protected and unshared while it is borrowed.
    unsafe { std::slice::from_raw_parts_mut(savvy_ffi::LOGICAL(vector.inner()), vector.len()) }
}
