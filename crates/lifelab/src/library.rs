//! `lifelab library`.

use clap::Args;
use lifelab_core::{
    Remedy,
    library::{self, Entry, Report, Request},
};

use crate::{
    Failure, drawing,
    remedies::advice,
    terminal,
    wording::{self, counted, field, grouped},
};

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
        let query = self.words.join(" ");
        if let Some(entry) = library::find(&query) {
            return if self.json {
                terminal::print_json(&Report::new(entry))
            } else {
                terminal::print(&page(entry))
            };
        }
        let entries = library::search(&query);
        if entries.is_empty() {
            let remedy = Remedy::FindPattern(library::nearest(&query).map(|entry| entry.name));
            return Err(
                Failure::new(format!("nothing in the library matches \"{query}\"")).help(advice(remedy))
            );
        }
        match self.json {
            true => terminal::print_json(&library::describe(&Request { query })),
            false => terminal::print(&listing(&entries)),
        }
    }
}

fn listing(entries: &[&Entry]) -> String {
    let name_width = entries.iter().map(|entry| entry.name.len()).max().unwrap_or(0);
    let kind_width = entries.iter().map(|entry| entry.kind.len()).max().unwrap_or(0);
    let line = |entry: &&Entry| {
        let rule = entry.document().snapshot.rule;
        let rule = (rule != Default::default()).then(|| format!("under {rule}"));
        let facts: Vec<String> = behaviour(entry).into_iter().chain(rule).collect();
        let line = format!("{:name_width$}  {:kind_width$}  {}", entry.name, entry.kind, facts.join(", "));
        format!("{}\n", line.trim_end())
    };
    entries.iter().map(line).collect()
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
    let (bounds, lattice) = (snapshot.pattern.bounding_box(), snapshot.rule.lattice());
    let mut text = format!("{}: {}\n\n", entry.name, entry.description);
    if let Some(area) = drawing::area(lattice, &snapshot.space, bounds.as_ref()) {
        text += &drawing::draw(&snapshot.pattern, &area, lattice, &snapshot.space);
        text.push('\n');
    }
    let population = grouped(snapshot.pattern.population());
    let fields = [
        ("Kind", [vec![entry.kind.to_owned()], behaviour(entry)].concat().join(", ")),
        ("Rule", snapshot.rule_string()),
        (
            "Cells",
            bounds.map(|area| format!("{population} in {}×{}", area.width, area.height)).unwrap_or_default(),
        ),
        ("Found by", entry.credit().unwrap_or_default()),
        ("Also called", entry.aliases.join(", ")),
    ];
    text.extend(
        fields.into_iter().filter(|(_, value)| !value.is_empty()).map(|(label, value)| field(label, value)),
    );
    text
}
