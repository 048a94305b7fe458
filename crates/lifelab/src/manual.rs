//! `lifelab completions` and `lifelab man`, which are made from the same text as `--help`.

use std::{io, path::PathBuf};

use clap::{Args, Command, CommandFactory};
use clap_complete::Shell;
use clap_mangen::roff::{Roff, roman};

use crate::{
    Failure,
    output::{Destination, Work},
};

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(lifelab completions bash)            for this shell; put it in ~/.bashrc to keep it
  source <(lifelab completions zsh)             in ~/.zshrc, after compinit
  lifelab completions fish > ~/.config/fish/completions/lifelab.fish";

const MAN_EXAMPLES: &str = "\
Examples:
  lifelab man run | man -l -
  lifelab man --folder ~/.local/share/man/man1    after which `man lifelab-run` works";

/// Print a script that lets a shell complete lifelab's commands and options
#[derive(Args)]
#[command(after_help = COMPLETIONS_EXAMPLES)]
pub struct Completions {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Result<(), Failure> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut crate::command(), "lifelab", &mut script);
        Destination::check("-".as_ref())?.save(Work::Finished, &script)
    }
}

/// Print a manual page, or save them all
#[derive(Args)]
#[command(after_help = MAN_EXAMPLES)]
pub struct Man {
    /// The command whose page to print [default: the page of lifelab itself]
    command: Option<String>,

    /// Save every page in this folder, which is made if it is missing
    #[arg(long, value_name = "FOLDER", conflicts_with = "command")]
    folder: Option<PathBuf>,
}

impl Man {
    pub fn execute(self) -> Result<(), Failure> {
        let mut whole = crate::Arguments::command().disable_help_subcommand(true);
        whole.build();
        if let Some(folder) = self.folder {
            return whole.get_subcommands().chain([&whole]).try_for_each(|command| {
                let (name, text) = page(command)?;
                Destination::with_folder(&folder.join(name))?.save(Work::Finished, &text)
            });
        }
        let command = match self.command {
            None => &whole,
            Some(name) => whole.find_subcommand(&name).ok_or_else(|| {
                Failure::usage(format!("there is no command called \"{name}\""))
                    .help("`lifelab --help` lists them")
            })?,
        };
        Destination::check("-".as_ref())?.save(Work::Finished, &page(command)?.1)
    }
}

/// The name of a command's page, and its text.
fn page(command: &Command) -> io::Result<(String, Vec<u8>)> {
    let source = concat!("lifelab ", env!("CARGO_PKG_VERSION"));
    let page = clap_mangen::Man::new(command.clone().after_help(None::<&str>)).source(source);
    let mut text = Vec::new();
    page.render(&mut text)?;
    // Left to the library, the examples would be filled into one paragraph.
    let (help, mut examples) =
        (command.get_after_help().map(ToString::to_string).unwrap_or_default(), Roff::new());
    examples.control("SH", ["EXAMPLES"]).control("nf", []);
    for line in help.lines().skip(1) {
        examples.text([roman(line.trim_start())]);
    }
    examples.control("fi", []).to_writer(&mut text)?;
    Ok((page.get_filename(), text))
}
