//! The options that say how a file is to be read.

use clap::{Args, ValueEnum};
use lifelab_core::format::{self, Stagger};

use crate::numbers;

#[derive(Args)]
pub struct ReadOptions {
    /// Take the Nth pattern of a text that holds several
    #[arg(long, value_name = "N", requires = "start", value_parser = |text: &str| numbers::up_to(u32::MAX.into(), text))]
    pick: Option<u64>,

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
    /// Whether the file may hold more than the pattern that is read.
    pub fn picks(&self) -> bool {
        self.pick.is_some()
    }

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
            ..options
        }
    }
}
