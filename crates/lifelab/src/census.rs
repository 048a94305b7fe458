//! `lifelab census`.

use std::path::PathBuf;

use clap::Args;
use lifelab_core::{
    Isa, Options, Space,
    analysis::census::{Fate, Plan, Row, Symmetry},
    census::{LongLived, Report, Request, Search},
    numbers,
    wording::{self, counted, field, grouped},
};

use crate::{
    Failure, columns,
    machine_options::{Resources, named},
    output::{self, Outputs, Places},
    plots::Plots,
    progress::Bar,
    ranks,
    rule_options::RuleOptions,
    terminal,
    unfinished::Work,
};

const EXAMPLES: &str = "\
Examples:
  lifelab census --soups 1e6 --plot objects.png
  lifelab census --rule HighLife --symmetry D4_+1 --seed 7
  lifelab census --soups 1e9 --checkpoint night.census    run it again to resume after a stop
  lifelab census --seed 7 --soup 1234 | lifelab run -     run one soup of that census

A soup is a small patch of random cells on the infinite plane. Ctrl-C stops a census, and reports the soups so far.";

/// Run many random soups to their end, and count the objects that they leave
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct CensusCommand {
    /// How many soups to search, including any that the checkpoint holds
    #[arg(long, value_name = "N", default_value_t = Request::default().soups, value_parser = numbers::word)]
    soups: u64,

    /// The same seed gives the same soups on every machine [default: the checkpoint's seed, or a random one]
    #[arg(long, value_name = "N", value_parser = numbers::word)]
    seed: Option<u64>,

    /// The size of a soup. A symmetry may double its width or height
    #[arg(long, value_name = "W[xH]", default_value = "16", value_parser = numbers::size)]
    size: (u64, u64),

    /// The symmetry of every soup, as the program apgsearch names it. C1 is no symmetry
    #[arg(long, value_name = "NAME", default_value = "C1", value_parser = named(Symmetry::ALL.to_vec(), Symmetry::name))]
    symmetry: Symmetry,

    /// Save the progress in this file, and resume from the file if it exists
    #[arg(long, value_name = "FILE", value_parser = output::checkpoint())]
    checkpoint: Option<PathBuf>,

    /// Resume from a checkpoint that has no checksum without searching its soups again. The table is then unverified
    #[arg(long, requires = "checkpoint")]
    trust_checkpoint: bool,

    /// Print the soup with this number as RLE, instead of taking a census
    #[arg(long, value_name = "N", value_parser = numbers::word, requires = "seed")]
    #[arg(conflicts_with_all = ["soups", "checkpoint", "plot", "json"])]
    soup: Option<u64>,

    /// Draw a gallery of the objects, as .png or .svg. May be repeated
    #[arg(long, value_name = "FILE")]
    plot: Vec<PathBuf>,

    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    rule: RuleOptions,

    #[command(flatten)]
    resources: Resources,

    /// The vector instructions to use, of those that this processor has [default: the first]
    #[arg(long, help_heading = "Machine", value_name = "NAME", value_parser = named(Isa::available(), Isa::name))]
    instruction_set: Option<Isa>,
}

impl CensusCommand {
    pub fn claim(&self) -> Result<Options, Failure> {
        Ok(Options { isa: self.instruction_set, cluster: ranks::cluster(), ..self.resources.claim()? })
    }

    pub fn execute(self) -> Result<(), Failure> {
        let Self { soups, seed, size, symmetry, trust_checkpoint, .. } = self;
        let (rule, checkpoint) = (self.rule.request()?, self.checkpoint.clone());
        let request = Request { soups, seed, size, symmetry, rule, checkpoint, trust_checkpoint };
        if let Some(number) = self.soup {
            let (soup, notices) = request.soup(number)?;
            terminal::notify(notices);
            return Outputs::check(&["-".into()], None)?.save(Work::Finished, &soup.into());
        }
        let plots = Plots::check(&self.plot)?;
        let places = Places::default().reads_rule(&self.rule).writes("--plot", &self.plot);
        places.writes("--checkpoint", &self.checkpoint).check()?;
        let (search, notices) = request.begin(self.claim()?)?;
        terminal::notify(notices);
        let bar = Bar::counting("soups");
        if !self.json {
            terminal::print(&opening(&search))?;
        }
        let (report, ended) = search.finish(&bar, |notice| bar.suspend(|| terminal::notify([notice])));
        drop(bar);
        let plotted = if report.soups == 0 {
            Ok(())
        } else {
            plots.save(Work::new(report.is_complete), || report.figure())
        };
        let reported =
            if self.json { terminal::print_json(&report) } else { terminal::print(&closing(&report)) };
        ended.map_err(Failure::from).and(plotted).and(reported)?;
        if report.is_complete { Ok(()) } else { Err(Failure::interrupted()) }
    }
}

fn opening(search: &Search) -> String {
    let Plan { rule, seed, size: (width, height), symmetry } = search.plan();
    let mut soups = format!("{width}×{height} at 50%, symmetry {}, seed {seed}", symmetry.name());
    if search.resumed_after() > 0 {
        soups += &format!("; going on after {}", grouped(search.resumed_after()));
    }
    [field("Rule", wording::rule(rule)), field("Grid", wording::grid(&Space::PLANE)), field("Soups", soups)]
        .concat()
}

fn closing(report: &Report) -> String {
    let (rows, soups) = (report.census.objects(), report.soups);
    let mut text = format!(
        "\n{}{} left {} of {}.\n",
        if report.is_complete { "" } else { "Interrupted. " },
        counted(soups, "soup"),
        counted(rows.iter().map(|row| row.count).sum::<u64>(), "object"),
        counted(rows.len(), "kind"),
    );
    if report.unverified {
        text += "These counts are unverified, because some come from a checkpoint that had no checksum.\n";
    }
    for (fate, words) in
        Fate::ALL.into_iter().zip(["exploded", "kept growing steadily", "did not settle within the limit"])
    {
        if let Some((count, first)) = report.census.unfinished(fate) {
            text += &format!(
                "{} {words} (the first is soup {first}). Such a soup's objects are not counted.\n",
                counted(count, "soup")
            );
        }
    }
    if !rows.is_empty() {
        let figures = |row: &Row<'_>| {
            let each = row.count as f64 / soups as f64;
            vec![
                grouped(row.count),
                if each < 0.001 { format!("{each:.1e}") } else { format!("{each:.4}") },
                row.soup.to_string(),
            ]
        };
        let heading = ["Count", "Per soup", "First soup"].map(str::to_owned).to_vec();
        let figures =
            columns::aligned(&[heading].into_iter().chain(rows.iter().map(figures)).collect::<Vec<_>>(), 0);
        // Codes can be very long, so they come last.
        let objects = rows
            .iter()
            .map(|row| row.name.map_or(row.apgcode.to_owned(), |name| format!("{} ({name})", row.apgcode)));
        text.push('\n');
        text.extend(
            figures
                .lines()
                .zip(["Object".to_owned()].into_iter().chain(objects))
                .map(|(line, object)| format!("{line}  {object}\n")),
        );
        text.push('\n');
    }
    for (place, LongLived { soup, lifespan }) in report.longest_lived.iter().enumerate() {
        let label = if place == 0 { "Longest" } else { "" };
        text += &field(label, format!("soup {soup} takes {} to settle", counted(lifespan, "generation")));
    }
    if report.searched_now > 0 {
        let (seconds, rate) = (report.search_seconds, report.searched_now as f64 / report.search_seconds);
        text += &field("Searching", format!("{seconds:.2} s, {} a second", counted(rate.round(), "soup")));
    }
    text + &format!(
        "\nTo print soup N, give --seed {} --soup N with the same rule, size and symmetry.\n",
        report.seed
    )
}
