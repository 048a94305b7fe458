//! Writes one period of the pulsar to `pulsar.gif`, unless there is such a file already.

use std::{error::Error, fs::File};

use lifelab_core::{Options, library, render::Animation};

fn main() -> Result<(), Box<dyn Error>> {
    let pulsar = library::find("pulsar").ok_or("the library has no pulsar")?.document().snapshot;
    Animation::default().gif(pulsar, Options::default(), File::create_new("pulsar.gif")?)?;
    println!("wrote pulsar.gif");
    Ok(())
}
