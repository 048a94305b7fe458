//! The options that say how a file is to be read.

use clap::Args;
use lifelab_core::{
    format::{CountFrom, PairOrder, Stagger},
    open::Reading,
    serial::Parse,
};

use crate::{machine_options::named, numbers};

#[derive(Args)]
pub struct ReadOptions {
    /// If the file holds several patterns, take the Nth
    #[arg(long, value_name = "N", requires = "start", value_parser = |text: &str| numbers::up_to(u32::MAX.into(), text))]
    pick: Option<u64>,

    /// The order of the two coordinates, in a list of live cells that has no header
    #[arg(long, value_name = "ORDER", requires = "start", value_parser = named(PairOrder::ALL.to_vec(), PairOrder::name))]
    pairs: Option<PairOrder>,

    /// Where a list of coordinates starts counting on a finite grid: at 0 or 1 in the top-left cell, or at 0 in the
    /// centre
    #[arg(long, value_name = "FIRST", requires = "start", value_parser = named(CountFrom::ALL.to_vec(), CountFrom::name))]
    count_from: Option<CountFrom>,

    /// Which rows of a hexagonal matrix or picture are drawn half a cell to the right: `odd` is the second, the
    /// fourth and so on, and `even` the first, the third and so on
    #[arg(long, value_name = "odd|even", requires = "start", value_parser = Stagger::parse)]
    stagger: Option<Stagger>,

    /// Read a picture's white pixels as the live cells, not its black ones
    #[arg(long, requires = "start")]
    invert: bool,

    /// Open a file whose LifeViewer script adds cells, without those cells. lifelab never runs scripts
    #[arg(long, requires = "start")]
    ignore_scripts: bool,

    /// Read a table as one grid, even if each of its rows looks like a whole board
    #[arg(long, requires = "start")]
    one_grid: bool,
}

impl ReadOptions {
    pub fn reading(&self) -> Reading {
        let Self { pick, pairs, count_from, stagger, invert, ignore_scripts, one_grid } = *self;
        Reading {
            pick: pick.map(|pick| pick as usize),
            pairs,
            count_from,
            stagger,
            invert,
            ignore_scripts,
            one_grid,
        }
    }
}
