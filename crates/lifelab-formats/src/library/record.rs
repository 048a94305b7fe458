//! Reading `patterns.txt`, whose opening comment describes it. A mistake in it fails the tests.

use super::Entry;

pub(super) fn parse_all(text: &'static str) -> Vec<Entry> {
    let records = text.split("\n\n").map(str::trim).filter(|record| !record.starts_with('#'));
    records.map(|record| parse(record).unwrap_or_else(|| panic!("malformed record:\n{record}"))).collect()
}

fn parse(record: &'static str) -> Option<Entry> {
    let (fields, rle) = record.split_at(record.find("\nx = ")? + 1);
    let mut entry = Entry { rle, ..Entry::default() };
    for line in fields.lines() {
        let (key, value) = line.split_once(": ")?;
        match key {
            "name" => entry.name = value,
            "aliases" => entry.aliases = value.split(", ").collect(),
            "kind" => entry.kind = value,
            "about" => entry.description = value,
            "discoverer" => entry.discoverer = Some(value),
            "year" => entry.year = Some(value.parse().ok()?),
            "period" => entry.period = Some(value.parse().ok()?),
            "displacement" => {
                let (dx, dy) = value.split_once(", ")?;
                entry.displacement = Some((dx.parse().ok()?, dy.parse().ok()?));
            }
            "growth" => entry.growth = Some(value.parse().ok()?),
            "lifespan" => entry.lifespan = Some(value.parse().ok()?),
            "final population" => entry.final_population = Some(value.parse().ok()?),
            _ => return None,
        }
    }
    [entry.name, entry.kind, entry.description].iter().all(|text| !text.is_empty()).then_some(entry)
}
