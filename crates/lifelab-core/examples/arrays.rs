//! Steps a glider that is held as a byte for each cell, and prints every fourth generation.

use std::{error::Error, sync::atomic::AtomicBool};

use lifelab_core::{GridStepper, Options, Rule, Space, space::Topology};

const SIDE: usize = 6;

fn main() -> Result<(), Box<dyn Error>> {
    let torus = Space::finite(SIDE as u64, SIDE as u64, Topology::Torus)?;
    let mut stepper = GridStepper::new(Rule::default(), torus, Options::default())?;
    let (mut cells, mut later) = ([0; SIDE * SIDE], [0; SIDE * SIDE]);
    for (row, column) in [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)] {
        cells[row * SIDE + column] = 1;
    }
    for _ in 0..3 {
        for row in cells.chunks(SIDE) {
            println!("{}", row.iter().map(|&cell| if cell == 1 { 'O' } else { '.' }).collect::<String>());
        }
        println!();
        stepper.step(&cells, &mut later, &4u8.into(), &AtomicBool::new(false))?;
        cells = later;
    }
    Ok(())
}
