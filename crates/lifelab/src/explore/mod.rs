//! `lifelab explore`.

mod report;

use std::{path::PathBuf, time::Instant};

use clap::Args;
use lifelab_core::{
    Isa, Lattice, Monitor, Options,
    analysis::explore::{Candidate, Exploration, Measures},
    explore::{Findings, default_sift, figure, json},
};

use crate::{
    Failure, interrupt,
    machine_options::{Resources, named},
    numbers,
    output::{Places, table::Table},
    plots::Plots,
    progress::Bar,
    ranks, terminal,
    unfinished::Work,
};

const COLUMNS: &str = "rule,class,spread,density,activity,mobility";

const EXAMPLES: &str = "\
Examples:
  lifelab explore                               all 131,072 rules for squares
  lifelab explore --lattice hexagonal --plot best.png
  lifelab explore --lattice triangular --sample 20,000 --seed 1 --output rules.csv

Ctrl-C stops a search cleanly: the rules so far are still ranked and saved.";

/// Search the birth/survival rules for those with spaceships and oscillators
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Explore {
    /// The shape of the cells
    #[arg(long, value_name = "SHAPE", default_value = "square", value_parser = named(Lattice::ALL.to_vec(), Lattice::name))]
    lattice: Lattice,

    /// How many rules to draw, or `all`. The default takes all for squares and hexagons; triangles have 2^25
    #[arg(long, value_name = "N", default_value = "131,072", value_parser = sample)]
    sample: u64,

    /// How many of the most promising rules to search for objects; 0 skips that pass
    #[arg(long, value_name = "N", default_value = "2,000", value_parser = numbers::word)]
    shortlist: u64,

    /// How many soups to search in each of those
    #[arg(long, value_name = "N", default_value = "32", value_parser = numbers::word)]
    soups: u64,

    /// How many smaller soups to sift for rare spaceships [default: 1,024; 16,384 for hexagons, where all are rare]
    #[arg(long, value_name = "N", value_parser = numbers::word)]
    sift: Option<u64>,

    /// How many of the best rules to report
    #[arg(long, value_name = "N", default_value = "20", value_parser = numbers::word)]
    top: u64,

    /// Repeat a search: the seed decides the sample and the soups [default: drawn, and reported]
    #[arg(long, value_name = "N", value_parser = numbers::word)]
    seed: Option<u64>,

    /// Save a CSV row for each rule, with its class and measures; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Draw a contact sheet of the best rules, as .png or .svg. May be repeated
    #[arg(long, value_name = "FILE")]
    plot: Vec<PathBuf>,

    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    resources: Resources,

    /// The vector instructions to use, of those that this processor has [default: the first]
    #[arg(long, help_heading = "Machine", value_name = "NAME", value_parser = named(Isa::available(), Isa::name))]
    instruction_set: Option<Isa>,
}

impl Explore {
    pub fn claim(&self) -> Result<Options, Failure> {
        Ok(Options { isa: self.instruction_set, cluster: ranks::cluster(), ..self.resources.claim()? })
    }

    pub fn execute(self) -> Result<(), Failure> {
        let options = self.claim()?;
        Places::default()
            .writes_json(self.json)
            .writes("--output", &self.output)
            .writes("--plot", &self.plot)
            .check()?;
        let mut table = self.output.as_ref().map(|path| Table::create(path, COLUMNS)).transpose()?;
        let plots = Plots::check(&self.plot)?;
        let has_standard = table.as_ref().is_some_and(Table::is_standard);
        let seed = lifelab_core::open::seed(self.seed)?;
        let sifted = self.sift.unwrap_or(default_sift(self.lattice));
        let exploration =
            Exploration { lattice: self.lattice, sample: self.sample, seed, soups: self.soups, sifted };
        let stop = interrupt::flag();
        if !self.json {
            terminal::print_beside(&report::opening(&exploration), has_standard)?;
        }

        let (mut findings, clock) = (Findings::default(), Instant::now());
        let (bar, mut done) = (Bar::counting("rules measured"), 0);
        exploration.first_pass(options, stop, |candidates| {
            done += candidates.len() as u64;
            bar.report(&done.into(), Some(&exploration.rules().into()));
            for candidate in candidates {
                table.iter_mut().try_for_each(|table| table.write(row(&candidate).as_bytes()))?;
                findings.add(candidate);
            }
            Ok::<_, Failure>(())
        })?;
        drop(bar);
        findings.first_pass_seconds = clock.elapsed().as_secs_f64();
        // An older table is not replaced by one with no rows.
        let saved = table
            .filter(|_| findings.classes != [0; _])
            .map_or(Ok(()), |table| table.finish(Work::UnlessInterrupted));

        let length = self.shortlist.min(findings.ranking.len() as u64);
        findings.examine(&exploration, length, options, stop)?;
        findings.is_interrupted = interrupt::is_requested();

        let top = self.top.try_into().unwrap_or(usize::MAX);
        let is_blank = findings.is_interrupted && findings.ranking.is_empty();
        let plotted = if is_blank {
            Ok(())
        } else {
            plots.save(Work::UnlessInterrupted, || figure(&exploration, &findings, top))
        };
        let reported = match self.json {
            true => terminal::print_json(&json(&exploration, &findings, top)),
            false => terminal::print_beside(&report::closing(&exploration, &findings, top), has_standard),
        };
        saved.and(plotted).and(reported)?;
        if findings.is_interrupted { Err(Failure::interrupted()) } else { Ok(()) }
    }
}

fn row(Candidate { rule, measures, .. }: &Candidate) -> String {
    let Measures { spread, density, activity, mobility } = *measures;
    let shares = [Some(spread), density, activity, mobility]
        .map(|share| share.map_or(String::new(), |share| format!("{share:.6}")));
    format!("{},{},{}\n", rule.rule(), measures.class().name(), shares.join(","))
}

fn sample(text: &str) -> Result<u64, String> {
    match text {
        "all" => Ok(u64::MAX),
        _ => numbers::word(text)
            .ok()
            .filter(|&rules| rules > 0)
            .ok_or("give a number from 1 up, or `all`".to_owned()),
    }
}
