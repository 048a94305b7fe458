//! The library's reports as records and tables.

use indexmap::IndexMap;
use lifelab_core::serial;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::value::{Array, Class, Fields, Value};

/// A report as a record. A list of records becomes a table.
pub fn report(report: &impl Serialize) -> Value {
    read(&serial::json(report))
}

/// A map from each apgcode to its count, as a table. An apgcode may be too long to name a field in MATLAB.
pub fn objects(counts: &Option<serial::Pairs<String, u64>>) -> Value {
    let Some(serial::Pairs(counts)) = counts else { return Value::Null };
    Value::table([
        ("apgcode", Value::texts(counts.iter().map(|(code, _)| code))),
        ("count", Value::numbers(counts.iter().map(|&(_, count)| count as f64))),
    ])
}

/// A number keeps its text until it is known to fit a double, so no `serde_json::Value` is made.
fn read(json: &str) -> Value {
    const VALID: &str = "a report is JSON";
    match json.as_bytes()[0] {
        b'{' => {
            let fields: IndexMap<String, &RawValue> = serde_json::from_str(json).expect(VALID);
            let field =
                |(name, value): (String, &RawValue)| (name.replace('-', "_").into(), read(value.get()));
            Value::Record(fields.into_iter().map(field).collect())
        }
        b'[' => {
            let items: Vec<&RawValue> = serde_json::from_str(json).expect(VALID);
            let items = Vec::from_iter(items.iter().map(|item| read(item.get())));
            if let Some(Value::Record(_)) = items.first() { table(items) } else { column(items) }
        }
        b'"' => Value::Text(serde_json::from_str(json).expect(VALID)),
        b'n' => Value::Null,
        b't' | b'f' => (json == "true").into(),
        _ if json.contains(['.', 'e', 'E']) => json.parse::<f64>().expect(VALID).into(),
        _ => Value::whole(json),
    }
}

/// Records with the same fields, as the rows of a table.
pub fn table(rows: impl IntoIterator<Item = Value>) -> Value {
    let (mut columns, mut count) = (IndexMap::<_, Vec<Value>>::new(), 0);
    for row in rows {
        for (name, value) in flattened("", row) {
            let own = columns.entry(name).or_default();
            own.resize(count, Value::Null);
            own.push(value);
        }
        count += 1;
    }
    columns.values_mut().for_each(|own| own.resize(count, Value::Null));
    Value::Table(columns.into_iter().map(|(name, values)| (name, column(values))).collect())
}

/// One level of names, as in `lifespan_median`. An interval becomes its `low` and its `high`.
fn flattened(name: &str, value: Value) -> Fields {
    let within = |own: &str| if name.is_empty() { own.to_owned() } else { format!("{name}_{own}") };
    match value {
        Value::Record(fields) => {
            fields.into_iter().flat_map(|(own, value)| flattened(&within(&own), value)).collect()
        }
        _ if name.ends_with("interval") => {
            let ends = value.items().into_iter().chain([Value::Null]);
            ["low", "high"].map(|end| within(end).into()).into_iter().zip(ends).collect()
        }
        _ => vec![(name.to_owned().into(), value)],
    }
}

/// Values of one kind as a vector, and any others as a list.
fn column(values: Vec<Value>) -> Value {
    let given = || values.iter().filter(|value| **value != Value::Null);
    if given().all(|value| value.as_number().is_some()) {
        let is_truth = |value: &Value| matches!(value, Value::Array(Array { class: Class::Logical, .. }));
        let class =
            if !values.is_empty() && values.iter().all(is_truth) { Class::Logical } else { Class::Double };
        Value::Array(Array::vector(class, values.iter().map(|value| value.as_number().unwrap_or(f64::NAN))))
    } else if given().all(|value| matches!(value, Value::Text(_))) {
        Value::Texts(values.iter().map(|value| value.as_text().map(str::to_owned)).collect())
    } else {
        Value::List(values)
    }
}

/// The rows of a table, as records.
pub fn rows(table: Option<&Value>) -> Vec<Value> {
    let Some(Value::Table(columns)) = table else { return Vec::new() };
    let columns = Vec::from_iter(columns.iter().map(|(name, column)| (name, column.items())));
    let row = |at: usize| {
        Value::Record(columns.iter().map(|(name, all)| ((*name).clone(), all[at].clone())).collect())
    };
    (0..columns[0].1.len()).map(row).collect()
}
