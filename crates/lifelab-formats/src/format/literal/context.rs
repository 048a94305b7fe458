//! What the objects and calls around a list of cells say about it.

use super::{
    shape::Sides,
    syntax::{Item, items},
};
use crate::format::{
    Found, Parser, Result,
    text::{is_among, offset},
};

/// The functions that leave the cells that they are given where they are. Any other may move or change them.
const WRAPPERS: &str = "array asarray asmatrix matrix mat tensor DataFrame rbind vstack c structure list tuple set \
    frozenset dict of asList listOf arrayOf intArrayOf vec! from logical bool int uint8 int8 int32 double single print \
    Board Grid World Life Pattern";

/// Those that do so if each column has a name. R's would otherwise turn rows into columns.
const TABLES: &str = "frame table tibble cbind";

/// Where a list of cells stands.
#[derive(Default)]
pub(super) struct Context<'a> {
    /// The item that it is, unless it has no brackets of its own.
    pub item: Option<Item<'a>>,
    pub sides: Sides,
}

impl<'a> Context<'a> {
    /// Goes from the outermost brackets down to the cells, and notes every entry on the way.
    pub fn of(found: &Found<'a>, parser: &mut Parser<'a>) -> Result<Self> {
        let (prefix, suffix) = found.outer.split_at(offset(found.outer, found.lead));
        let suffix = suffix[found.lead.len()..].trim_start_matches([')', ']']);
        let is_indexed = suffix.starts_with('[') && !suffix.starts_with("[/");
        let has_method = suffix.starts_with(['\'', '.']) && suffix != "." && !suffix.starts_with(".astype");
        // A dash may also be part of R's arrow, or open an item of a list in prose.
        let operand = prefix.rsplit_once("<-").or(prefix.rsplit_once('=')).map_or("", |(_, operand)| operand);
        if is_indexed || has_method {
            return rearranged(suffix);
        } else if prefix.trim_end().ends_with('~') || operand.trim_end().ends_with(['!', '-', '*']) {
            return rearranged(prefix.trim_start());
        }
        parser.prose(prefix);
        let (mut context, mut inside) = (Self::default(), found.lead);
        let holds_body = |item: &Item| item.value.as_bytes().as_ptr_range().contains(&found.body.as_ptr());
        while inside.as_ptr() != found.body.as_ptr() {
            let Some(next) = items(inside).find(holds_body) else { break };
            context.note(items(inside).filter(|entry| !holds_body(entry)), parser)?;
            let function = next.callee.rsplit('.').next().unwrap_or_default();
            let has_names = next.inside().is_some_and(|inside| items(inside).all(|item| item.key.is_some()));
            // A name before braces is a type or a class.
            let is_call = !function.is_empty() && !next.value.starts_with('{');
            if is_call && !is_among(function, WRAPPERS) && !(has_names && is_among(function, TABLES)) {
                return rearranged(next.callee);
            }
            let Some(deeper) = next.inside() else { break };
            (context.item, inside) = (Some(next), deeper);
        }
        // Comments among the rows are not kept.
        if let Some(at) = found.lead.find(['%', '/']).or(found.lead.find("# ")) {
            parser.note_unread(&found.lead[at..]);
        }
        Ok(context)
    }

    /// Reads the entries that stand beside the cells.
    pub fn note(
        &mut self,
        entries: impl Iterator<Item = Item<'a>> + Clone,
        parser: &mut Parser<'a>,
    ) -> Result<()> {
        let callee = self.item.map_or("", |item| item.callee);
        note_counts(entries.clone(), parser)?;
        let is_setting = |entry: Item| entry.key.is_some() && !entry.has_key(GROUPS);
        for entry in entries {
            let key = entry.key.unwrap_or_default().to_ascii_lowercase();
            match (&*key, entry.string(), entry.inside()) {
                _ if self.sides.note(&entry, callee) => {}
                ("rule" | "rules" | "rulestring", _, inside) => {
                    let has_counts = note_counts(items(inside.unwrap_or_default()), parser)?;
                    if !has_counts && !["null", "None"].contains(&entry.value) {
                        // PHP escapes its slashes.
                        parser.declare_rule(entry.text(), entry.text().replace("\\/", "/"));
                    }
                }
                ("generation" | "gen", ..) => parser.set_generation(entry.text()),
                ("name" | "title" | "label", Some(name), _) => parser.set_name(name),
                ("author", Some(author), _) => parser.set_author(author),
                ("comment" | "description", Some(comment), _) => parser.comment(comment),
                ("comments", _, Some(inside)) => items(inside).for_each(|line| parser.comment(line.text())),
                (.., Some(inside)) if entry.has_key(GROUPS) && items(inside).all(is_setting) => {
                    self.note(items(inside), parser)?
                }
                _ if entry.has_key(EDGES)
                    && !is_among(entry.text(), "false null none no 0 infinite plane") =>
                {
                    bail!(
                        entry.value,
                        "edges cannot be read from this entry; delete it, and choose them when opening"
                    )
                }
                _ if entry.has_key(BIRTH) || entry.has_key(SURVIVAL) => {}
                ("" | "dtype", ..) => parser.note_unread(entry.value),
                _ => parser.ignore(entry.key.unwrap_or_default()),
            }
        }
        Ok(())
    }
}

/// The keys under which settings are grouped.
const GROUPS: &str = "meta metadata config settings board grid size";
const EDGES: &str = "wrap wraps wrapping wraparound torus toroidal periodic edges boundary topology";
const BIRTH: &str = "birth born births";
const SURVIVAL: &str = "survive survival survives";

/// Takes the rule from entries such as `"birth": [3], "survive": [2, 3]`. Says whether there are any.
fn note_counts<'a>(entries: impl Iterator<Item = Item<'a>> + Clone, parser: &mut Parser<'a>) -> Result<bool> {
    let entry = |keys| entries.clone().find(|entry| entry.has_key(keys));
    let [birth, survival] = if entry("b").and(entry("s")).is_some() { ["b", "s"] } else { [BIRTH, SURVIVAL] };
    let (birth, survival) = (entry(birth), entry(survival));
    let Some(place) = birth.or(survival).and_then(|entry| entry.key) else { return Ok(false) };
    let digits = |entry: Option<Item<'a>>| {
        let (list, text) = (entry?.inside(), entry?.text());
        let counts = items(list.unwrap_or(text)).map(|count| count.text());
        counts.map(|count| (list.is_none() || count.len() == 1).then_some(count)).collect::<Option<String>>()
    };
    let Some((birth, survival)) = digits(birth).zip(digits(survival)) else {
        bail!(place, "this rule cannot be read; write it as in \"rule\": \"B3/S23\"");
    };
    parser.declare_rule(place, format!("B{birth}/S{survival}"));
    Ok(true)
}

fn rearranged<T>(place: &str) -> Result<T> {
    bail!(place, "lifelab does not run code, and this may rearrange the cells; save its result as CSV")
}
