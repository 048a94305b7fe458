//! A call's named arguments, and the library's requests that they make.

use std::{env, path::PathBuf};

use lifelab_core::{BigUint, Error, format::harmless, numbers, request};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use crate::{
    advice::Language,
    value::{Fields, Value, usage},
};

/// The arguments that are data, or that a function reads for itself, and so are in no request.
const NATIVE: [&str; 8] = ["cells", "info", "work", "functions", "png", "name", "author", "comments"];

/// The fields of a grid's `info`.
const INFO: [&str; 7] = ["rule", "edges", "generation", "position", "name", "author", "comments"];

const FLAGS: [&str; 12] = [
    "invert",
    "ignore_scripts",
    "one_grid",
    "overwrite",
    "exact",
    "series",
    "counts",
    "no_legend",
    "grid_lines",
    "follow",
    "sparse",
    "until_settled",
];

/// A call's arguments. None is null, and each has the name by which its function knows it.
pub struct Arguments {
    pub language: Language,
    pub given: Vec<(&'static str, Value)>,
    lists: Lists,
}

/// The options that may have several values. A pair holds our name for one, and the request's.
pub type Lists = &'static [(&'static str, &'static str)];

impl Arguments {
    /// Refuses a name that is none of the `options`. `UpdateChance`, as MATLAB would spell it, is `update_chance`.
    pub fn new(
        language: Language,
        options: &[&[&'static str]],
        lists: Lists,
        fields: Fields,
    ) -> Result<Self, Error> {
        let all = || options.iter().copied().flatten().copied();
        let letters = |name: &str| name.replace(['_', '.'], "").to_ascii_lowercase();
        let mut given = Vec::with_capacity(fields.len());
        for (name, value) in fields {
            let known =
                all().find(|own| *own == name).or_else(|| all().find(|own| letters(own) == letters(&name)));
            let Some(known) = known else {
                let hidden = ["cells", "info", "work", "functions", "png", "region"];
                let names = Vec::from_iter(all().filter(|name| !hidden.contains(name))).join(", ");
                let problem = match &*name {
                    "" => "an option has no name".to_owned(),
                    _ => format!("there is no option called \"{}\"", harmless(&name)),
                };
                return Err(usage(format!("{problem}; the options are {names}")));
            };
            if value == Value::Null && matches!(known, "birth" | "survive") {
                return Err(usage(format!(
                    "{known} is empty; leave it out for the rule's own counts, or give \"none\""
                )));
            }
            if let ("info", Value::Record(own)) = (known, &value)
                && let Some((stray, _)) = own.iter().find(|(name, _)| !INFO.contains(&&**name))
            {
                return Err(usage(format!("a grid's info has no field called \"{}\"", harmless(stray))));
            }
            if value != Value::Null {
                given.retain(|(own, _)| *own != known);
                given.push((known, value));
            }
        }
        Ok(Self { language, given, lists })
    }

    /// The argument of this name, if it was given.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.given.iter().find(|(own, _)| *own == name).map(|(_, value)| value)
    }

    /// The argument, or else what the grid's own `info` says.
    pub fn or_own(&self, name: &str) -> Option<&Value> {
        self.get(name).or_else(|| self.get("info")?.field(name))
    }

    pub fn text(&self, name: &str) -> Result<Option<&str>, Error> {
        let refusal = || usage(format!("{name} must be one string"));
        self.or_own(name).map(|value| value.as_text().ok_or_else(refusal)).transpose()
    }

    /// The `file` to write, unless that is empty.
    pub fn file(&self) -> Result<Option<PathBuf>, Error> {
        Ok(self.text("file")?.filter(|name| !name.is_empty()).map(path))
    }

    pub fn flag(&self, name: &str) -> Result<bool, Error> {
        Ok(self.get(name).map(|value| json(name, value)).transpose()? == Some(Json::Bool(true)))
    }

    /// A whole number from 0 up.
    pub fn whole(&self, name: &str) -> Result<Option<BigUint>, Error> {
        let read = |value: &Value| match value.as_number() {
            Some(small) if f64::from(small as u32) == small => Ok((small as u32).into()),
            _ => numbers::whole(&spelt(name, value)?).map_err(|cause| usage(format!("{name}: {cause}"))),
        };
        self.or_own(name).map(read).transpose()
    }

    /// One of the library's requests.
    pub fn request<T: DeserializeOwned>(&self) -> Result<T, Error> {
        let (mut fields, lists) = (Map::new(), self.lists);
        for (name, value) in self.given.iter().filter(|(name, _)| !NATIVE.contains(name)) {
            if let Some(&(_, key)) = lists.iter().find(|(own, _)| own == name) {
                let items =
                    value.items().iter().map(|item| json(name, item)).collect::<Result<Vec<_>, _>>()?;
                if items.is_empty() {
                    return Err(usage(format!("{name} is empty, so there is nothing to run")));
                }
                let list = fields.entry(key).or_insert(Json::Array(Vec::new()));
                list.as_array_mut().expect("it is a list").extend(items);
            } else {
                let key = if matches!(*name, "density" | "count") { "random" } else { name };
                if fields.insert(key.into(), json(name, value)?).is_some() {
                    return Err(usage("give either a density or a count"));
                }
            }
        }
        // One field at a time shows which is at fault.
        let alone = |(key, value): (&String, &Json)| {
            let error = request::from_json::<T>(&serde_json::json!({ key: value }).to_string()).err()?;
            let name = lists.iter().find(|(_, own)| own == key).map_or(&**key, |(name, _)| name);
            Some(if name == "random" { error } else { error.context(name) })
        };
        let whole = request::from_json(&Json::Object(fields.clone()).to_string());
        whole.map_err(|error| fields.iter().find_map(alone).unwrap_or(error))
    }
}

/// Both languages take `~/` for the home folder.
pub fn path(name: &str) -> PathBuf {
    name.strip_prefix("~/").and_then(|rest| Some(env::home_dir()?.join(rest))).unwrap_or_else(|| name.into())
}

/// An option as a request spells it.
fn json(name: &str, value: &Value) -> Result<Json, Error> {
    let each = || value.items().iter().map(|item| spelt(name, item)).collect::<Result<Vec<_>, _>>();
    let is_numeric = matches!(value, Value::Array(_));
    Ok(Json::String(match name {
        _ if FLAGS.contains(&name) => {
            let truth = value.as_number().filter(|&number| number == 0.0 || number == 1.0);
            return truth
                .map(|truth| (truth == 1.0).into())
                .ok_or_else(|| usage(format!("{name} must be true or false")));
        }
        "size" => match &each()?[..] {
            [side] if is_numeric => side.clone(),
            [rows, columns] if is_numeric => format!("{columns}x{rows}"),
            _ => return Err(usage("a size is one number for a square, or the numbers of rows and columns")),
        },
        "pixels" if is_numeric => each()?.join("x"),
        "birth" | "survive" if is_numeric => {
            Some(each()?.join(",")).filter(|all| !all.is_empty()).unwrap_or("none".into())
        }
        "density" | "update_chance" | "noise" => match (value.as_number(), value.as_text()) {
            // Fifteen digits, so that 0.1 + 0.2 gives the same fills as 30% does.
            (Some(share @ 0.0..=1.0), _) => format!("{:.14e}%", 100.0 * share.abs()),
            (_, Some(text)) if lifelab_core::pattern::Density::has_sign(text) => text.to_owned(),
            _ => {
                return Err(usage(format!(
                    "{name} must be from 0 to 1, as in 0.3, or a percentage, as in \"30%\""
                )));
            }
        },
        "count" => {
            numbers::word(&spelt(name, value)?).map_err(|cause| usage(format!("count: {cause}")))?.to_string()
        }
        _ => spelt(name, value)?,
    }))
}

/// One number or string, as text.
pub fn spelt(name: &str, value: &Value) -> Result<String, Error> {
    let Some(number) = value.as_number() else {
        return value
            .as_text()
            .map(str::to_owned)
            .ok_or_else(|| usage(format!("{name} must be one number or string")));
    };
    let digits = number.to_string();
    if !number.is_finite() {
        Err(usage(format!("{name} cannot be missing or infinite")))
    } else if number.abs() <= (1u64 << 53) as f64 {
        Ok(digits)
    } else if number.to_bits() << 12 == 0 {
        // A power of two is exact, though its shortest digits are not.
        Ok(format!("{number:.0}"))
    } else if digits.trim_end_matches('0').len() <= 15 {
        Ok(digits)
    } else {
        Err(usage(format!(
            "{name} is too large to be exact as a number; give it as a string, as in \"3^40\""
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_number_is_exact_or_refused() {
        let spelt = |number: f64| spelt("n", &number.into()).ok();
        assert_eq!(spelt(2f64.powi(70)).unwrap(), "1180591620717411303424");
        assert_eq!(spelt(1e23).unwrap(), format!("1{}", "0".repeat(23)));
        assert_eq!([3f64.powi(40), f64::NAN, f64::INFINITY].map(spelt), [None, None, None]);
    }
}
