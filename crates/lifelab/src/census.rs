//! `lifelab census`.

use std::{io::Write, path::PathBuf};

use clap::Args;
use lifelab_core::{
    Error, Space,
    analysis::census::{Fate, Plan, Row},
    census::{LongLived, Report, Request, Search},
    columns, numbers, save,
    wording::{self, counted, field, fields, grouped},
};

use crate::{
    Failure,
    machine_options::ProcessorOptions,
    output::{Destination, Outputs, Work},
    progress::Bar,
    rule_options::RuleOptions,
    terminal,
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
pub struct Census {
    #[command(flatten)]
    request: Request,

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
    pub processor: ProcessorOptions,
}

impl Census {
    pub fn execute(self) -> Result<(), Failure> {
        let request = Request { rule: self.rule.request()?, ..self.request };
        let mut outputs = Outputs::new(self.json, None, self.rule.files());
        if let Some(number) = self.soup {
            let (soup, notices) = request.soup(number)?;
            terminal::notify(notices);
            let write = |sink: &mut dyn Write| save::write(&soup.into(), Default::default(), sink).map(drop);
            return Destination::check("-".as_ref())?.save_by(Work::Finished, write);
        }
        let plots = outputs.plots(&self.plot)?;
        outputs.checkpoint(&request.checkpoint)?;
        let (search, notices) = request.begin(self.processor.claim()?)?;
        terminal::notify(notices);
        let bar = Bar::counting("soups");
        outputs.say(|| opening(&search))?;
        let (report, ended) = search.finish(&bar, |notice| bar.suspend(|| terminal::notify([notice])));
        drop(bar);
        let work = Work::new(report.is_complete);
        let plotted = if report.soups == 0 { Ok(()) } else { plots.save(work, || report.figure()) };
        ended.map_err(Failure::from).and(plotted).and(outputs.report(&report, || closing(&report)))?;
        if report.is_complete { Ok(()) } else { Err(Error::Cancelled.into()) }
    }
}

fn opening(search: &Search) -> String {
    let Plan { rule, seed, size: (width, height), symmetry } = search.census.plan();
    let mut soups = format!("{width}×{height} cells, 50% alive, symmetry {}, seed {seed}", symmetry.name());
    if search.resumed_after() > 0 {
        soups += &format!("; going on after {}", grouped(search.resumed_after()));
    }
    fields([("Rule", wording::rule(rule)), ("Grid", wording::grid(&Space::PLANE)), ("Soups", soups)])
}

fn closing(report: &Report) -> String {
    let (rows, lead) = (report.census.objects(), if report.is_complete { "" } else { "Interrupted. " });
    let (soups, objects) = (counted(report.soups, "soup"), rows.iter().map(|row| row.count).sum::<u64>());
    let mut text =
        format!("\n{lead}{soups} left {} of {}.\n", counted(objects, "object"), counted(rows.len(), "kind"));
    if report.unverified {
        text += "These counts are unverified, because some come from a checkpoint that had no checksum.\n";
    }
    let fates = ["exploded", "kept growing steadily", "did not settle within the limit"];
    for (fate, words) in Fate::ALL.into_iter().zip(fates) {
        let Some((count, first)) = report.census.unfinished(fate) else { continue };
        let soups = counted(count, "soup");
        text +=
            &format!("{soups} {words} (the first is soup {first}). Such a soup's objects are not counted.\n");
    }
    if !rows.is_empty() {
        text += &format!("\n{}\n", table(&rows, report.soups));
    }
    for (place, LongLived { soup, lifespan }) in report.longest_lived.iter().enumerate() {
        let label = if place == 0 { "Longest" } else { "" };
        text += &field(label, format!("soup {soup} takes {} to settle", counted(lifespan, "generation")));
    }
    if report.searched_now > 0 {
        let (seconds, rate) = (report.search_seconds, report.searched_now as f64 / report.search_seconds);
        text += &field("Searching", format!("{seconds:.2} s, {} a second", counted(rate.round(), "soup")));
    }
    let seed = report.seed;
    text + &format!("\nTo print soup N, give --seed {seed} --soup N with the same rule, size and symmetry.\n")
}

fn table(rows: &[Row<'_>], soups: u64) -> String {
    let figures = |row: &Row<'_>| {
        let each = row.count as f64 / soups as f64;
        let each = if each < 0.001 { format!("{each:.1e}") } else { format!("{each:.4}") };
        vec![grouped(row.count), each, row.soup.to_string()]
    };
    let figures = columns::table(&["Count", "Per soup", "First soup"], rows.iter().map(figures), 0);
    // Codes can be very long, so they come last.
    let object =
        |row: &Row<'_>| row.name.map_or(row.apgcode.to_owned(), |name| format!("{} ({name})", row.apgcode));
    let objects = ["Object".to_owned()].into_iter().chain(rows.iter().map(object));
    figures.lines().zip(objects).map(|(line, object)| format!("{line}  {object}\n")).collect()
}
