//! `lifelab census`.

use std::{path::PathBuf, sync::atomic::Ordering, time::Instant};

use clap::Args;
use lifelab_core::{
    Isa, Monitor, Options, Space,
    analysis::census::{CHECKPOINT, Census, Fate, Plan, Row, Symmetry},
    census::{LONGEST_LIVED, figure, json_report},
    format::Document,
    journal::{Journal, JournalError, Problem, SAVE_INTERVAL},
    rule::RuleSpec,
};

use crate::{
    Failure,
    batch::explain,
    columns, interrupt,
    machine_options::{Resources, named},
    numbers,
    output::{self, Outputs, Places},
    plots::Plots,
    progress::Bar,
    ranks,
    rule_options::RuleOptions,
    terminal,
    unfinished::Work,
    wording::{self, counted, field, grouped},
};

const EXAMPLES: &str = "\
Examples:
  lifelab census --soups 1e6 --plot objects.png
  lifelab census --rule HighLife --symmetry D4_+1 --seed 7
  lifelab census --soups 1e9 --checkpoint night.census    the same line goes on after a stop or a kill
  lifelab census --seed 7 --soup 1234 | lifelab run -     one of the soups that a table names";

/// Run many random soups to their end, and count the objects that they leave
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct CensusCommand {
    /// How many soups to search in all
    #[arg(long, value_name = "N", default_value = "10,000", value_parser = numbers::word)]
    soups: u64,

    /// Repeat a census: a seed gives the same soups on every machine [default: the checkpoint's, or drawn]
    #[arg(long, value_name = "N", value_parser = numbers::word)]
    seed: Option<u64>,

    /// The size of a soup, before a symmetry doubles it
    #[arg(long, value_name = "W[xH]", default_value = "16", value_parser = numbers::size)]
    size: (u64, u64),

    /// The symmetry of every soup, by apgsearch's name
    #[arg(long, value_name = "NAME", default_value = "C1", value_parser = named(Symmetry::ALL.to_vec(), Symmetry::name))]
    symmetry: Symmetry,

    /// Keep the census in this file as it goes, and go on from the file if it exists
    #[arg(long, value_name = "FILE", value_parser = output::checkpoint())]
    checkpoint: Option<PathBuf>,

    /// Search nothing, but print the soup of this number as RLE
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
        if let Some(number) = self.soup {
            let document = Document { snapshot: self.open(None)?.soup(number), ..Document::default() };
            return Outputs::check(&["-".into()], None)?.save(Work::Finished, &document);
        }
        let plots = Plots::check(&self.plot)?;
        Places::default()
            .reads_rule(&self.rule)
            .writes("--plot", &self.plot)
            .writes("--checkpoint", &self.checkpoint)
            .check()?;
        let checkpoint = self.checkpoint.as_deref().map(|path| Journal::open(path, &CHECKPOINT)).transpose();
        let mut checkpoint = checkpoint.map_err(explain)?;
        let mut census = self.open(checkpoint.as_ref())?;
        interrupt::flag();
        save(&census, &mut checkpoint).map_err(explain)?;
        if !self.json {
            terminal::print(&opening(&census))?;
        }
        let (before, clock) = (census.searched(), Instant::now());
        let searched = self.search(&mut census, &mut checkpoint);
        let (seconds, is_complete) = (clock.elapsed().as_secs_f64(), census.searched() == self.soups);
        let saved = checkpoint.map_or(Ok(()), |file| file.close(census.checkpoint()));
        let saved = saved.map_err(explain);
        let plotted = match census.searched() {
            0 => Ok(()),
            _ => plots.save(Work::new(is_complete), || figure(&census)),
        };
        let reported = match self.json {
            true => terminal::print_json(&json_report(&census, is_complete, seconds)),
            false => terminal::print(&report(&census, is_complete, census.searched() - before, seconds)),
        };
        searched.and(saved).and(plotted).and(reported)?;
        if is_complete { Ok(()) } else { Err(Failure::interrupted()) }
    }

    /// The census that was asked for, as far as its checkpoint has got.
    fn open(&self, checkpoint: Option<&Journal>) -> Result<Census, Failure> {
        let rule = match self.rule.spec()? {
            Some(RuleSpec { space: Some(space), .. }) if space != Space::PLANE => {
                return Err(Failure::usage(format!(
                    "a census runs on the infinite plane, not on the grid {space}"
                ))
                .help("leave out the rule's suffix; `lifelab batch` runs soups on finite grids"));
            }
            spec => spec.map(|spec| spec.rule).unwrap_or_default(),
        };
        let seed = lifelab_core::open::seed(self.seed.or_else(|| checkpoint?.number("seed")))?;
        let plan = Plan { rule, seed, size: self.size, symmetry: self.symmetry };
        let options = self.claim()?;
        let mut census = Census::new(plan, options).map_err(Failure::usage)?;
        if let Some(journal) = checkpoint {
            let name = journal.name();
            census.resume(journal).map_err(explain)?;
            if census.searched() > self.soups {
                let (held, asked) = (counted(census.searched(), "soup"), grouped(self.soups));
                return Err(Failure::usage(format!(
                    "{name} already holds {held}, which is more than {asked}"
                ))
                .help(format!("--soups counts them all: give --soups {} or more", census.searched())));
            }
        }
        if !census.is_verified() {
            let soups = census.searched();
            terminal::remark("note", "the checkpoint has no checksum, so its soups are searched again");
            census = Census::new(census.plan().clone(), options).map_err(Failure::usage)?;
            census.search_with(soups, &(), |_| Ok::<_, Failure>(()))?;
        }
        Ok(census)
    }

    fn search(&self, census: &mut Census, checkpoint: &mut Option<Journal>) -> Result<(), Failure> {
        let bar = Bar::counting("soups");
        let (before, mut last_save) = (census.searched(), Instant::now());
        census.search_with(self.soups, interrupt::flag(), |census| {
            bar.report(&(census.searched() - before).into(), Some(&(self.soups - before).into()));
            if last_save.elapsed() >= SAVE_INTERVAL {
                match save(census, checkpoint) {
                    Ok(()) => {}
                    // The last save will meet this too, and keep the work under another name.
                    Err(JournalError { problem: Problem::InUse(_), .. }) => {
                        interrupt::flag().store(true, Ordering::Relaxed)
                    }
                    // The work is still in memory, and a later attempt may succeed.
                    Err(error) => drop(bar.suspend(|| explain(error).report())),
                }
                last_save = Instant::now();
            }
            Ok(())
        })
    }
}

fn save(census: &Census, checkpoint: &mut Option<Journal>) -> Result<(), JournalError> {
    checkpoint.as_mut().map_or(Ok(()), |file| file.replace(census.checkpoint()))
}

fn opening(census: &Census) -> String {
    let Plan { rule, seed, size: (width, height), symmetry } = census.plan();
    let mut soups = format!("{width}×{height} at 50%, symmetry {}, seed {seed}", symmetry.name());
    if census.searched() > 0 {
        soups += &format!("; going on after {}", grouped(census.searched()));
    }
    [field("Rule", wording::rule(rule)), field("Grid", wording::grid(&Space::PLANE)), field("Soups", soups)]
        .concat()
}

fn report(census: &Census, is_complete: bool, searched_now: u64, seconds: f64) -> String {
    let (rows, soups) = (census.objects(), census.searched());
    let mut text = format!(
        "\n{}{} left {} of {}.\n",
        if is_complete { "" } else { "Interrupted. " },
        counted(soups, "soup"),
        counted(rows.iter().map(|row| row.count).sum::<u64>(), "object"),
        counted(rows.len(), "kind"),
    );
    for (fate, words) in
        Fate::ALL.into_iter().zip(["exploded", "kept growing steadily", "had not settled by the limit"])
    {
        if let Some((count, first)) = census.unfinished(fate) {
            text += &format!(
                "{} {words} (the first is soup {first}), and left nothing to count.\n",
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
    for (place, (soup, lifespan)) in
        census.longest_lived(LONGEST_LIVED).unwrap_or_default().into_iter().enumerate()
    {
        text += &field(
            if place == 0 { "Longest" } else { "" },
            format!("soup {soup} lasts {}", counted(lifespan, "generation")),
        );
    }
    if searched_now > 0 {
        text += &field(
            "Searching",
            format!("{seconds:.2} s, {} a second", counted((searched_now as f64 / seconds).round(), "soup")),
        );
    }
    text + &field(
        "To see one",
        format!("give the same rule, size and symmetry with --seed {} --soup N", census.plan().seed),
    )
}
