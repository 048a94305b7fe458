//! `lifelab census`.

use std::{io::Write, path::PathBuf};

use clap::Args;
use lifelab_core::{
    Error,
    census::{Report, Request, text},
    numbers, save,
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
        outputs.say(|| text::opening(&search))?;
        let (report, ended) = search.finish(&bar, |notice| bar.suspend(|| terminal::notify([notice])));
        drop(bar);
        let work = Work::new(report.is_complete);
        let plotted = if report.soups == 0 { Ok(()) } else { plots.save(work, || report.figure()) };
        ended.map_err(Failure::from).and(plotted).and(outputs.report(&report, || closing(&report)))?;
        if report.is_complete { Ok(()) } else { Err(Error::Cancelled.into()) }
    }
}

fn closing(report: &Report) -> String {
    let (text, seed) = (text::closing(report), report.seed);
    format!("{text}\nTo print soup N, give --seed {seed} --soup N with the same rule, size and symmetry.\n")
}
