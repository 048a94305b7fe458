//! `lifelab convert`.

use std::{
    env,
    mem::ManuallyDrop,
    path::{Path, PathBuf},
};

use clap::{Args, ValueEnum};
use lifelab_core::{
    convert::{self, Request},
    draw,
    format::Turn,
    save::FileKind,
    serial::Parse,
};

use crate::{
    Failure,
    fates::Matrix,
    machine_options::Resources,
    output::{Outputs, Overwrite, Places},
    picture_options::PictureOptions,
    start_options::StartOptions,
    terminal,
    unfinished::Work,
};

const EXAMPLES: &str = "\
Examples:
  lifelab convert acorn
  lifelab convert gun.rle gun.cells
  lifelab convert pulsar pulsar.svg --look light
  lifelab convert glider --size 6 --show counts
  lifelab convert post.txt --pick 2 --rotate 90 --trim ship.mc.gz
  lifelab convert glider --format apgcode
  lifelab convert --size 64 --random 50% --seed 1 soup.rle";

/// Write a pattern in another format or as a picture, without stepping it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Convert {
    #[command(flatten)]
    start: StartOptions,

    /// The file to write. The ending of its name chooses the format [default: standard output]
    #[arg(value_name = "FILE", help_heading = "Output")]
    file: Option<PathBuf>,

    /// Another file to write; may be repeated
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Vec<PathBuf>,

    /// The format for standard output, or for a single file whatever its ending: rle, cells, mc, csv, png and others
    /// [default: rle]
    #[arg(long, value_name = "NAME", help_heading = "Output", value_parser = FileKind::parse)]
    format: Option<FileKind>,

    #[command(flatten, next_help_heading = "Output")]
    overwrite: Overwrite,

    /// Instead of the pattern, print a matrix that shows what the next generation does to each cell
    #[arg(long, value_name = "MATRIX", help_heading = "Output", conflicts_with_all = ["file", "output", "format"])]
    show: Option<Matrix>,

    /// Rotate clockwise: by a multiple of 90 for squares, 60 for hexagons or 180 for triangles
    #[arg(long, value_name = "DEGREES", help_heading = "Changes")]
    rotate: Option<i32>,

    /// Mirror, after any rotation; may be repeated
    #[arg(long, value_name = "WAY", help_heading = "Changes")]
    flip: Vec<Flip>,

    /// Keep only the live cells, on the infinite plane, with the pattern's top-left corner at (0, 0)
    #[arg(long, help_heading = "Changes")]
    trim: bool,

    #[command(flatten)]
    picture: PictureOptions,

    #[command(flatten)]
    resources: Resources,
}

#[derive(Clone, Copy, ValueEnum)]
enum Flip {
    /// Left and right change places
    #[value(aliases = ["horizontal", "x"])]
    LeftRight,
    /// Top and bottom change places
    #[value(aliases = ["vertical", "y"])]
    TopBottom,
}

fn follows_random(path: &Path) -> bool {
    let mut rest =
        env::args_os().skip_while(|argument| !argument.as_encoded_bytes().starts_with(b"--random"));
    rest.any(|argument| argument == path)
}

impl Convert {
    pub fn execute(mut self) -> Result<(), Failure> {
        // A name that comes before `--random` stands where a file to be read does, so it is never overwritten.
        if self.file.is_none() {
            self.file = self.start.start.take_if(|path| follows_random(path));
        }
        let mut paths: Vec<PathBuf> = self.file.into_iter().chain(self.output).collect();
        if paths.is_empty() {
            paths.push("-".into());
        }
        let outputs = Outputs::check(&paths, self.format)?;
        Places::default().reads_start(&self.start).writes_outputs(&outputs).check()?;
        if outputs.include_gif() {
            return Err(Failure::usage("convert cannot write a GIF, because it does not run the pattern")
                .help("use `lifelab run` with --output, or write a .png or .svg"));
        }
        let picture = self.picture.request(outputs.include_picture())?;
        let options = self.resources.claim()?;
        let start = self.start.load(options)?;
        self.overwrite.check(&outputs, &self.start, &start.document)?;
        start.origin.seed().inspect(|seed| terminal::remark("seed", seed));

        let flips = self.flip.iter().map(|flip| match flip {
            Flip::LeftRight => Turn::FlipLeftRight,
            Flip::TopBottom => Turn::FlipTopBottom,
        });
        let request = Request { rotate: self.rotate, flip: flips.collect(), trim: self.trim };
        let (document, notices) = convert::convert(start.document, &request)?;
        terminal::notify(notices);
        // The process is about to end, and freeing a large tree node by node takes a tenth of its time.
        let document = ManuallyDrop::new(document);
        if let Some(matrix) = self.show {
            return matrix.print(&document);
        }
        outputs.save(Work::Finished, &document).and(outputs.save_pictures(
            Work::Finished,
            |format, _, sink| {
                let picture = draw::Request { format, ..picture.clone() };
                Ok(draw::draw(&document.snapshot, &picture, options, &(), sink)?.notices)
            },
        ))
    }
}
