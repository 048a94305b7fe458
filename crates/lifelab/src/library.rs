//! `lifelab library`.

use clap::Args;
use lifelab_core::{
    Error, ErrorKind, Remedy,
    columns::aligned,
    library::{self, Entry, Report, Request},
    wording::{self, counted, fields, grouped},
};

use crate::{Failure, drawing, output::Outputs};

const EXAMPLES: &str = "\
Examples:
  lifelab library                  every pattern
  lifelab library acorn            one pattern, drawn
  lifelab library spaceships       the patterns of one kind
  lifelab library Gosper 1971      the patterns that match every word

Any name here can be a START, as in `lifelab run acorn`.";

/// List, search or show the built-in patterns
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Library {
    /// A pattern's name, or words to search for
    #[arg(value_name = "NAME")]
    words: Vec<String>,

    /// Print JSON: one object for a name, or an array for a list or a search
    #[arg(long)]
    json: bool,
}

impl Library {
    pub fn execute(self) -> Result<(), Failure> {
        let (query, outputs) = (self.words.join(" "), Outputs::new(self.json, None, []));
        if let Some(entry) = library::find(&query) {
            return outputs.report(&Report(entry), || page(entry));
        }
        let reports = library::describe(&Request { query: query.clone() });
        if reports.is_empty() {
            let remedy = Remedy::FindPattern(library::nearest(&query).map(|entry| entry.name));
            let cause = format!("nothing in the library matches \"{query}\"");
            return Err(Error::new(ErrorKind::Input, cause, Some(remedy)).into());
        }
        outputs.report(&reports, || aligned(reports.iter().map(line), 3))
    }
}

fn line(Report(entry): &Report) -> Vec<String> {
    let rule = entry.document().snapshot.rule_string();
    let rule = (rule != "B3/S23").then(|| format!("under {rule}"));
    let facts: Vec<String> = behaviour(entry).into_iter().chain(rule).collect();
    vec![entry.name.to_owned(), entry.kind.to_owned(), facts.join(", ")]
}

fn behaviour(entry: &Entry) -> Vec<String> {
    let facts = [
        entry.period.filter(|&period| period > 1).map(|period| format!("period {}", grouped(period))),
        entry.displacement.map(|(dx, dy)| format!("moves {}", wording::displacement(&dx.into(), &dy.into()))),
        entry.growth.map(|cells| format!("gains {} a period", counted(cells, "cell"))),
        entry.lifespan.map(|lifespan| format!("lasts {}", counted(lifespan, "generation"))),
        entry.final_population.map(|cells| format!("leaves {}", counted(cells, "cell"))),
    ];
    facts.into_iter().flatten().collect()
}

fn page(entry: &Entry) -> String {
    let snapshot = entry.document().snapshot;
    let bounds = snapshot.pattern.bounding_box();
    let drawing =
        drawing::draw(|| snapshot.pattern.clone(), bounds.as_ref(), &snapshot.rule, &snapshot.space);
    let population = grouped(snapshot.pattern.population());
    let facts = fields([
        ("Kind", Some([vec![entry.kind.to_owned()], behaviour(entry)].concat().join(", "))),
        ("Rule", Some(snapshot.rule_string())),
        ("Cells", bounds.map(|area| format!("{population} in {}×{}", area.width, area.height))),
        ("Found by", entry.credit()),
        ("Also called", (!entry.aliases.is_empty()).then(|| entry.aliases.join(", "))),
    ]);
    format!("{}: {}\n\n{drawing}{facts}", entry.name, entry.description)
}
