//! `lifelab convert`.

use std::{
    env,
    mem::ManuallyDrop,
    path::{Path, PathBuf},
};

use clap::{Arg, Args};
use lifelab_core::{
    convert::{self, Request},
    draw::{self, Medium},
    machine,
    request::Parse,
    rule::Detail,
    save::FileKind,
};

use crate::{
    Failure, fates, interrupt,
    machine_options::claim,
    output::{PatternOptions, Work},
    picture_options::PictureOptions,
    start_options::StartOptions,
    terminal,
};

const EXAMPLES: &str = "\
Examples:
  lifelab convert acorn
  lifelab convert gun.rle gun.cells
  lifelab convert pulsar pulsar.svg --look light
  lifelab convert glider --size 6 --show counts
  lifelab convert post.txt --pick 2 --rotate 90 --trim ship.mc.gz
  lifelab convert glider --format apgcode
  lifelab convert --size 64 --random 50pct --seed 1 soup.rle";

/// Write a pattern in another format or as a picture, without stepping it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("output", |output| output.help("Another file to write. May be repeated")))]
#[command(mut_args = hide_animation)]
pub struct Convert {
    #[command(flatten)]
    start: StartOptions,

    /// The file to write. The ending of its name chooses the format [default: standard output]
    #[arg(value_name = "FILE", help_heading = "Output")]
    file: Option<PathBuf>,

    #[command(flatten, next_help_heading = "Output")]
    files: PatternOptions,

    /// Instead of the pattern, print a matrix that has each cell's number of live neighbours, or a 1 for each cell that is born,
    /// dies or survives in the next generation
    #[arg(long, value_name = "MATRIX", value_parser = Detail::parser(), help_heading = "Output", conflicts_with_all = ["file", "output", "format"])]
    show: Option<Detail>,

    #[command(flatten, next_help_heading = "Changes")]
    changes: Request,

    #[command(flatten)]
    picture: PictureOptions,

    #[command(flatten, next_help_heading = "Machine")]
    resources: machine::Request,
}

/// Only `run` writes a GIF.
fn hide_animation(option: Arg) -> Arg {
    let is_for_gif = ["frame_step", "frame_rate", "follow"].contains(&option.get_id().as_str());
    option.hide(is_for_gif)
}

fn follows_random(path: &Path) -> bool {
    let mut rest =
        env::args_os().skip_while(|argument| !argument.as_encoded_bytes().starts_with(b"--random"));
    rest.any(|argument| argument == path)
}

impl Convert {
    pub fn execute(mut self) -> Result<(), Failure> {
        // A name that comes before `--random` stands where a file to be read does, so it is never overwritten.
        let file = self.file.or_else(|| self.start.start.take_if(|path| follows_random(path)));
        let standard = self.files.output.is_empty().then(|| "-".into());
        self.files.output.splice(..0, file.or(standard));
        let files = self.start.outputs(false).patterns(&self.files)?;
        if files.media().contains(&Medium::Gif) {
            return Err(Failure::usage("convert cannot write a GIF, because it does not run the pattern")
                .help("use `lifelab run` with --output, or write a .png or .svg"));
        }
        let (picture, options) = (self.picture.request(&files.media())?, claim(&self.resources)?);
        let start = self.start.load(options)?;
        files.check_losses(&start)?;
        start.origin.seed().inspect(|seed| terminal::remark("seed", seed));
        let (document, notices) = convert::convert(start.document, &self.changes)?;
        terminal::notify(notices);
        // The process is about to end, and freeing a large tree node by node takes a tenth of its time.
        let document = ManuallyDrop::new(document);
        if let Some(detail) = self.show {
            return fates::print(detail, &document);
        }
        // A tree of height 3 has at most 64 blocks. Counting those of a larger one would take a twentieth of the time.
        let may_take_long = !files.media().is_empty() || document.snapshot.pattern.tree().1 > 3;
        if may_take_long && files.has_file() {
            interrupt::flag();
        }
        let saved = files.save(Work::Finished, &document);
        saved.and(files.save_each(Work::Finished, FileKind::picture, |format, _, sink| {
            let picture = draw::Request { format, ..picture.clone() };
            Ok(draw::draw(&document.snapshot, &picture, options, &(), sink)?.notices)
        }))
    }
}
