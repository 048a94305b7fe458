//! MATLAB's way of passing arguments: some by position, and then names that alternate with values.

use lifelab_binding::{Fields, Value, positional};

/// A function's arguments by name. A struct among them is a grid's `info` if it has a generation or no
/// fields, and otherwise holds options.
pub fn named(function: &str, values: Vec<Value>) -> Result<Fields, String> {
    let (mut fields, [required, optional]) = (Fields::with_capacity(values.len()), positional(function));
    let mut values = values.into_iter().peekable();
    for &name in required {
        let missing = || format!("lifelab.{function} needs more arguments; see help lifelab.{function}");
        fields.push((name.into(), values.next().ok_or_else(missing)?));
    }
    for &name in optional {
        // A number may be written as text, and a query is the only argument of its function.
        let is_value = |value: &Value| {
            !matches!(value, Value::Record(_))
                && (name == "query" || !text(value).is_some_and(|text| text.starts_with(char::is_alphabetic)))
        };
        fields.extend(values.next_if(is_value).map(|value| (name.into(), value)));
    }
    while let Some(first) = values.next() {
        if let Value::Record(own) = first {
            let is_info = own.is_empty() || own.iter().any(|(name, _)| name == "generation");
            fields.extend(if is_info { vec![("info".into(), Value::Record(own))] } else { own });
            continue;
        }
        let name =
            text(&first).ok_or("after the first arguments, each value must follow the name of its option")?;
        let value = values.next().ok_or_else(|| format!("the option {name:?} has no value after it"))?;
        fields.push((name.to_owned().into(), value));
    }
    Ok(fields)
}

/// A string object arrives as a list of one text.
fn text(value: &Value) -> Option<&str> {
    match value {
        Value::Text(text) => Some(text),
        Value::List(items) if items.len() == 1 => text(&items[0]),
        _ => None,
    }
}
