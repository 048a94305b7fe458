//! The `lifelab` command: it parses, calls the library and prints.

mod batch;
mod bench;
mod census;
mod check;
mod columns;
mod convert;
mod counter;
mod drawing;
mod explore;
mod failure;
mod fates;
mod identify;
mod interrupt;
mod library;
mod machine_options;
mod output;
mod picture_options;
mod play;
mod plots;
mod ranks;
mod read_options;
mod rule;
mod rule_options;
mod run;
mod start_options;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use lifelab_core::Options;
use lifelab_front::{numbers, wording};

use failure::Failure;

const EXAMPLES: &str = "\
Examples:
  lifelab play gosper-glider-gun
  lifelab run r-pentomino --generations 1103
  lifelab run --size 100 --random 30% --seed 7
  lifelab run gun.rle --generations 1e6 --output later.rle
  lifelab library glider

`lifelab COMMAND --help` describes each command.";

/// A laboratory for Conway's Game of Life and its relatives
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Play(play::Play),
    Run(run::Run),
    Identify(identify::Identify),
    Census(census::CensusCommand),
    Batch(batch::BatchCommand),
    Explore(explore::Explore),
    Bench(bench::Bench),
    Check(check::Check),
    Convert(convert::Convert),
    Library(library::Library),
    Rule(rule::RuleCommand),
}

fn main() -> ExitCode {
    ranks::run_once(execute, claim)
}

/// How a rank that helps with the command may use its machine.
fn claim() -> Result<Options, Failure> {
    match Arguments::try_parse().map_err(|error| Failure::from_clap(&error))?.command {
        Some(Command::Run(command)) => command.machine.claim(),
        Some(Command::Batch(command)) => command.machine.claim(),
        Some(Command::Census(command)) => command.claim(),
        Some(Command::Explore(command)) => command.claim(),
        _ => Err(Failure::usage("every rank must be given the same command")),
    }
}

fn execute() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        // The message quotes what was typed.
        Err(error) if error.use_stderr() => return Failure::from_clap(&error).report(),
        Err(help) => help.exit(),
    };
    let result = match arguments.command {
        Some(Command::Play(command)) => command.execute(),
        Some(Command::Run(command)) => command.execute(),
        Some(Command::Identify(command)) => command.execute(),
        Some(Command::Batch(command)) => command.execute(),
        Some(Command::Census(command)) => command.execute(),
        Some(Command::Explore(command)) => command.execute(),
        Some(Command::Bench(command)) => command.execute(),
        Some(Command::Check(command)) => command.execute(),
        Some(Command::Convert(command)) => command.execute(),
        Some(Command::Library(command)) => command.execute(),
        Some(Command::Rule(command)) => command.execute(),
        None => play::start_anywhere()
            .unwrap_or_else(|| terminal::print(&Arguments::command().render_help().to_string())),
    };
    result.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
