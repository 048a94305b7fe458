//! The options that say how a file is to be read.

use clap::{Args, ValueEnum};
use lifelab_core::format::{self, Stagger};

#[derive(Args)]
pub struct ReadOptions {
    /// Take the Nth pattern of a text that holds several
    #[arg(long, value_name = "N", requires = "start")]
    pick: Option<usize>,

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
        format::ReadOptions { pick: self.pick, stagger, invert: self.invert, ..options }
    }
}
