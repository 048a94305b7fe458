//! The options that say how a file is to be read.

use clap::{Args, ValueEnum};
use lifelab_core::format::{self, Choice, CountFrom, PairOrder, Problem, ReadError, Stagger, Warning};

use crate::{machine_options::named, numbers};

#[derive(Args)]
pub struct ReadOptions {
    /// Take the Nth pattern of a text that holds several
    #[arg(long, value_name = "N", requires = "start", value_parser = |text: &str| numbers::up_to(u32::MAX.into(), text))]
    pick: Option<u64>,

    /// What the numbers are in a list of pairs that has no header
    #[arg(long, value_name = "ORDER", requires = "start", value_parser = named(PairOrder::ALL.to_vec(), PairOrder::name))]
    pairs: Option<PairOrder>,

    /// How a list of coordinates numbers a finite grid: its top-left cell is 0 or 1, or its centre is 0
    #[arg(long, value_name = "FIRST", requires = "start", value_parser = named(CountFrom::ALL.to_vec(), CountFrom::name))]
    count_from: Option<CountFrom>,

    /// The rows of a hexagonal matrix or picture that are drawn half a cell to the right
    #[arg(long, value_name = "ROWS", requires = "start")]
    stagger: Option<Rows>,

    /// Read a picture's white pixels as the live cells, not its black ones
    #[arg(long, requires = "start")]
    invert: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Rows {
    /// The second, the fourth, and so on
    Odd,
    /// The first, the third, and so on
    Even,
}

impl ReadOptions {
    /// `options`, with these added.
    pub fn added_to(&self, options: format::ReadOptions) -> format::ReadOptions {
        let stagger = self.stagger.map(|rows| match rows {
            Rows::Odd => Stagger::Odd,
            Rows::Even => Stagger::Even,
        });
        format::ReadOptions {
            pick: self.pick.map(|pick| pick as usize),
            stagger,
            invert: self.invert,
            pairs: self.pairs,
            count_from: self.count_from,
            ..options
        }
    }
}

/// How a choice is made on the command line.
pub fn way_out(choice: Choice) -> &'static str {
    match choice {
        Choice::Pattern => "choose another with --pick N",
        Choice::PairOrder => "say which with --pairs x,y or --pairs row,col",
        Choice::CountFrom => "say where it counts from with --count-from 0, 1 or centre",
        Choice::Rule => "choose the rule with --rule",
    }
}

/// A warning, and the option that has the file read another way.
pub fn advised(warning: &Warning) -> String {
    warning.choice.map_or_else(|| warning.to_string(), |choice| format!("{warning}; {}", way_out(choice)))
}

/// An error, and the option that settles it unless its own words name one.
pub fn explained(error: &ReadError) -> String {
    match error.problem {
        Problem::BarePairs => format!("{error}\nhelp: {}", way_out(Choice::PairOrder)),
        _ => error.to_string(),
    }
}
