//! `lifelab rule`.

use clap::Args;
use lifelab_core::{
    Space,
    rule::RuleSpec,
    rules::{self, Named, Report, Request},
};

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
    /// A rule such as B36/S23, a name such as HighLife, or a .rule file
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
        let mut request = self.options.request()?;
        request.rule = (!self.words.is_empty()).then(|| self.words.join(" ")).or(request.rule);
        let Some(spec) = request.spec()? else { return self.list() };
        let (report, notices) =
            rules::explain(&Request { parsed: Some(spec.clone()), ..Request::default() })?;
        terminal::notify(notices);
        if self.json { terminal::print_json(&report) } else { terminal::print(&page(report, spec)) }
    }

    fn list(&self) -> Result<(), Failure> {
        let entries = rules::named(self.all);
        if self.json {
            return terminal::print_json(&entries);
        }
        let width = entries.iter().map(|entry| entry.name.len()).max().unwrap_or(0);
        let line = |Named { name, aliases, rule }: &Named| match self.all && !aliases.is_empty() {
            true => format!("{name:width$}  {rule}  (also {})\n", aliases.join(", ")),
            false => format!("{name:width$}  {rule}\n"),
        };
        terminal::print(&entries.iter().map(line).collect::<String>())
    }
}

fn page(report: Report, RuleSpec { rule, space, .. }: RuleSpec) -> String {
    let neighbours = rule.neighbours();
    let mut text = field("rule", report.rule);
    text.extend(report.name.map(|name| field("name", name)));
    text.extend((!report.aliases.is_empty()).then(|| field("also called", report.aliases.join(", "))));
    text += &field("family", report.family);
    text += &field("cells", format!("{}, with {} states", report.lattice, report.states));
    text += &field(
        "neighbours",
        format!("{} ({})", counted(report.neighbours.len(), "cell"), report.neighbourhood),
    );
    text.extend(
        space.filter(|&space| space != Space::PLANE).map(|space| field("grid", wording::grid(&space))),
    );
    text += &format!("\n{}\n\n", rule.explain().sentences.join("\n"));
    let (across, down) = neighbours.reach();
    match across.max(down) {
        ..=MOST_DRAWN => text + &neighbours.picture(rule.lattice()),
        _ => text + "The neighbourhood is too large to draw; --json lists its cells.\n",
    }
}
