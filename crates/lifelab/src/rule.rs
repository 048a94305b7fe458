//! `lifelab rule`.

use std::collections::HashSet;

use clap::Args;
use lifelab_core::{
    Rule, Space,
    rule::{NAMED_RULES, RuleSpec, aliases},
};
use serde_json::{Value, json};

use crate::{
    Failure,
    rule_options::RuleOptions,
    terminal,
    wording::{self, counted, field},
};

const EXAMPLES: &str = "\
Examples:
  lifelab rule                     the best-known rules
  lifelab rule --all               every rule that has a name
  lifelab rule highlife
  lifelab rule R2,C0,S2-3,B3,NN
  lifelab rule --lattice hexagonal --birth 2 --survive 3,4
  lifelab rule B3/S23 --neighbourhood knight.txt";

/// The farthest neighbours that are drawn.
const MOST_DRAWN: i64 = 20;

/// Explain a rule, or list the rules that have names
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct RuleCommand {
    /// A rule in any notation, a name or a .rule file
    #[arg(value_name = "RULE", conflicts_with_all = ["rule", "birth", "survive"])]
    words: Vec<String>,

    /// List every rule that has a name, not only the best known
    #[arg(long, conflicts_with_all = ["words", "rule", "birth", "survive", "lattice", "neighbourhood"])]
    all: bool,

    /// Print JSON: an object for a rule, and an array for the list
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    options: RuleOptions,
}

impl RuleCommand {
    pub fn execute(self) -> Result<(), Failure> {
        let text = (!self.words.is_empty()).then(|| self.words.join(" "));
        let Some(RuleSpec { rule, space, .. }) =
            self.options.spec_from(text.as_deref(), &self.options.sources())?
        else {
            return self.list();
        };
        let space = space.unwrap_or_default();
        rule.check_space(&space).map_err(Failure::usage)?;
        if self.json {
            terminal::print_json(&as_json(&rule, &space))
        } else {
            terminal::print(&page(&rule, &space))
        }
    }

    fn list(&self) -> Result<(), Failure> {
        let entries = if self.all {
            let mut seen = HashSet::new();
            let rules = aliases().map(|alias| alias.rule).filter(|&rule| seen.insert(rule));
            let named = rules.filter_map(|text| Some((text.parse::<Rule>().ok()?.names(), text)));
            let mut entries: Vec<_> = named.filter(|(names, _)| !names.is_empty()).collect();
            entries.sort_by_key(|(names, _)| names[0].to_lowercase());
            entries
        } else {
            NAMED_RULES.iter().map(|entry| (entry.names.to_vec(), entry.rule)).collect()
        };
        if self.json {
            let entry = |(names, rule): &(Vec<_>, _)| json!({ "name": names[0], "aliases": names[1..], "rule": rule });
            return terminal::print_json(&entries.iter().map(entry).collect());
        }
        let width = entries.iter().map(|(names, _)| names[0].len()).max().unwrap_or(0);
        let line = |(names, rule): &(Vec<&str>, &str)| match &names[1..] {
            others if self.all && !others.is_empty() => {
                format!("{:width$}  {rule}  (also {})\n", names[0], others.join(", "))
            }
            _ => format!("{:width$}  {rule}\n", names[0]),
        };
        terminal::print(&entries.iter().map(line).collect::<String>())
    }
}

fn page(rule: &Rule, space: &Space) -> String {
    let (explanation, neighbours) = (rule.explain(), rule.neighbours());
    let mut text = field("rule", format!("{rule}{space}"));
    text.extend(rule.name().map(|name| field("name", name)));
    let others = other_names(rule);
    text.extend((!others.is_empty()).then(|| field("also called", others.join(", "))));
    text += &field("family", explanation.family);
    text += &field("cells", format!("{}, with {} states", rule.lattice().name(), rule.states()));
    text += &field(
        "neighbours",
        format!("{} ({})", counted(neighbours.cells().len(), "cell"), explanation.neighbourhood),
    );
    text.extend((*space != Space::PLANE).then(|| field("grid", wording::grid(space))));
    text += &format!("\n{}\n\n", explanation.sentences.join("\n"));
    let (across, down) = neighbours.reach();
    match across.max(down) {
        ..=MOST_DRAWN => text + &neighbours.picture(rule.lattice()),
        _ => text + "The neighbourhood is too large to draw; --json lists its cells.\n",
    }
}

fn other_names(rule: &Rule) -> Vec<&'static str> {
    rule.names().into_iter().filter(|&name| Some(name) != rule.name()).collect()
}

fn as_json(rule: &Rule, space: &Space) -> Value {
    let explanation = rule.explain();
    let neighbours: Vec<_> =
        rule.neighbours().cells().iter().map(|cell| [cell.dx, cell.dy, cell.weight]).collect();
    json!({
        "rule": format!("{rule}{space}"),
        "name": rule.name(),
        "aliases": other_names(rule),
        "family": explanation.family,
        "lattice": rule.lattice().name(),
        "states": rule.states(),
        "neighbourhood": explanation.neighbourhood,
        "neighbours": neighbours,
        "background": ([0u8, 1]).map(|generation| u8::from(rule.is_background_alive(&generation.into()))),
        "explanation": explanation.sentences.join(" "),
    })
}
