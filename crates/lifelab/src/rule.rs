//! `lifelab rule`.

use clap::Args;
use lifelab_core::{
    Space,
    rule::RuleSpec,
    rules::{self, Named, Report, Request},
    wording::{self, counted, fields},
};

use crate::{Failure, output::Outputs, rule_options::RuleOptions, terminal};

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
pub struct Rule {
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

impl Rule {
    pub fn execute(self) -> Result<(), Failure> {
        let mut request = self.options.request()?;
        request.rule = (!self.words.is_empty()).then(|| self.words.join(" ")).or(request.rule);
        let outputs = Outputs::new(self.json, None, []);
        let Some(spec) = request.spec()? else {
            let entries = rules::named(self.all);
            return outputs.report(&entries, || list(&entries, self.all));
        };
        let (report, notices) =
            rules::explain(&Request { parsed: Some(spec.clone()), ..Request::default() })?;
        terminal::notify(notices);
        outputs.report(&report, || page(report.clone(), spec))
    }
}

fn list(entries: &[Named], with_aliases: bool) -> String {
    let width = entries.iter().map(|entry| entry.name.len()).max().unwrap_or(0);
    let line = |Named { name, aliases, rule }: &Named| match with_aliases && !aliases.is_empty() {
        true => format!("{name:width$}  {rule}  (also {})\n", aliases.join(", ")),
        false => format!("{name:width$}  {rule}\n"),
    };
    entries.iter().map(line).collect()
}

fn page(report: Report, RuleSpec { rule, space, .. }: RuleSpec) -> String {
    let (neighbours, count) = (rule.neighbours(), counted(report.neighbours.len(), "cell"));
    let mut text = fields([
        ("rule", Some(report.rule)),
        ("name", report.name),
        ("also called", (!report.aliases.is_empty()).then(|| report.aliases.join(", "))),
        ("family", Some(report.family.to_owned())),
        ("cells", Some(format!("{}, with {} states", report.lattice, report.states))),
        ("neighbours", Some(format!("{count} ({})", report.neighbourhood))),
        ("grid", space.filter(|&space| space != Space::PLANE).map(|space| wording::grid(&space))),
    ]);
    text += &format!("\n{}\n\n", rule.explain().sentences.join("\n"));
    let (across, down) = neighbours.reach();
    match across.max(down) {
        ..=MOST_DRAWN => text + &neighbours.picture(rule.lattice()),
        _ => text + "The neighbourhood is too large to draw; --json lists its cells.\n",
    }
}
