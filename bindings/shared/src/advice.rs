//! Remedies in the terms of R and of MATLAB.

use lifelab_core::{Remedy, format::Choice};

/// The language that calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// R.
    R,
    /// MATLAB or Octave.
    Matlab,
}

impl Language {
    /// What words a remedy.
    pub(crate) fn advice(self) -> fn(Remedy) -> String {
        match self {
            Self::R => |remedy| Self::R.word(remedy),
            Self::Matlab => |remedy| Self::Matlab.word(remedy),
        }
    }

    /// One of the package's functions.
    pub(crate) fn function(self, name: &str) -> String {
        if self == Self::R { format!("life_{name}()") } else { format!("lifelab.{name}") }
    }

    /// An option with a string as its value, as it is typed.
    fn option(self, name: &str, value: &str) -> String {
        if self == Self::R { format!("{name} = \"{value}\"") } else { format!("'{name}', '{value}'") }
    }

    /// An option that is turned on.
    pub(crate) fn flag(self, name: &str) -> String {
        if self == Self::R { format!("{name} = TRUE") } else { format!("'{name}', true") }
    }

    fn word(self, remedy: Remedy) -> String {
        let (plane, memory) = (self.option("edges", "infinite"), self.option("memory", "16G"));
        match remedy {
            Remedy::Choose(Choice::Pattern) => "choose one with the option pick".into(),
            Remedy::Choose(Choice::PairOrder) => {
                format!("say which with {} or {}", self.option("pairs", "x,y"), self.option("pairs", "row,col"))
            }
            Remedy::Choose(Choice::CountFrom) => {
                "say where it counts from with the option count_from, which is 0, 1 or centre".into()
            }
            Remedy::Choose(Choice::Rule) => format!("give the rule, as in {}", self.option("rule", "B36/S23")),
            Remedy::Choose(Choice::Invert) => {
                format!("add {} to read white pixels as live, or leave it out for black ones", self.flag("invert"))
            }
            Remedy::Choose(Choice::Stagger) => "give a hexagonal rule, or leave out stagger".into(),
            Remedy::Choose(Choice::OneGrid) => format!(
                "save one board with a line for each row, or add {} if the table is one board",
                self.flag("one_grid")
            ),
            Remedy::Choose(Choice::IgnoreScripts) => {
                format!("add {} to run the pattern without those cells", self.flag("ignore_scripts"))
            }
            Remedy::WriteBitmap => format!(
                "save the pattern as .rle, or with {} for a PNG with a pixel for each cell",
                self.option("format", "bitmap")
            ),
            Remedy::FindPattern(None) => format!("{} lists the built-in patterns", self.function("patterns")),
            Remedy::FindPattern(Some(name)) => {
                format!("did you mean {name}? {}", self.word(Remedy::FindPattern(None)))
            }
            Remedy::FindRule => "the rule may also be the path of a .rule file".into(),
            Remedy::OneStart => format!(
                "leave out the seed, the density and the count, or use {} for a random grid",
                self.function("random")
            ),
            Remedy::GiveSeed => "give a seed".into(),
            Remedy::DropLattice => "leave out the lattice".into(),
            Remedy::DropRuleSuffix => "leave out the rule's suffix".into(),
            Remedy::DropSize => "leave out the size, or choose other edges".into(),
            Remedy::GiveSize => "give the option size too".into(),
            Remedy::OtherGrid => "choose another size or other edges".into(),
            Remedy::LargerGrid => format!("give a larger size, or run it on the plane with {plane}"),
            Remedy::LargerGridOrOtherCounting => "give a larger size, or another count_from".into(),
            Remedy::UsePlane => format!("put it on the plane with {plane}"),
            Remedy::FewerCells => "ask for fewer cells, or for a larger size".into(),
            Remedy::MoreStates => "choose a rule with more states".into(),
            Remedy::ClearBorder => {
                "for edges that stay dead, pad the matrix with zeros before each step, and cut them off after it".into()
            }
            Remedy::WriteExercises => "Checking the function itself exposes such mistakes".into(),
            Remedy::PassGenerations => {
                "the program is not told how many generations to take, unless its command has {generations}".into()
            }
            Remedy::UseBorder => format!(
                "if the matrix is meant to hold its own border of dead cells, add {}",
                self.option("edges", "border")
            ),
            Remedy::CheckProgram => format!("{} says what it does wrong", self.function("check")),
            Remedy::DropChance => "give the part before the first ~ as the rule".into(),
            Remedy::MoreMemory => format!("allow more, as in {memory}"),
            Remedy::SmallerFill => format!("ask for a smaller size or fewer cells, or allow more, as in {memory}"),
            Remedy::SmallerPicture => format!("ask for fewer pixels, or allow more, as in {memory}"),
            Remedy::AutomaticEngine => "leave out the engine, and lifelab will choose one that can do the job".into(),
            Remedy::FewerGenerations => "ask for fewer generations".into(),
            Remedy::OtherFraming | Remedy::MoveRegion(..) => "change the option pixels or cell_size".into(),
            Remedy::FewerFrames => "ask for fewer generations, or give the option every a larger value".into(),
            Remedy::OtherFrameRate => "change the delay".into(),
            Remedy::OtherFrameStep => "change the option every, or leave it out".into(),
            Remedy::DropFollow => format!("leave out follow, or put the pattern on the plane with {plane}"),
            Remedy::Trim => "leave out the position".into(),
            Remedy::Overwrite => {
                format!("save under another name, or add {} to replace it anyway", self.flag("overwrite"))
            }
            Remedy::UseBatch => {
                format!("leave out the rule's suffix, or use {} for a finite grid", self.function("batch"))
            }
            Remedy::LargerSteps => "take larger steps, or split the work among several calls with one seed".into(),
            Remedy::OtherEngines => "leave it out of the engines".into(),
            Remedy::MoreMemoryOrOtherEngines => {
                format!("choose other engines or a smaller size, or allow more, as in {memory}")
            }
            // The packages have no checkpoints, and read no tables of timings.
            Remedy::SameSettings
            | Remedy::WaitForCheckpoint
            | Remedy::OtherCheckpoint
            | Remedy::MoreSoups
            | Remedy::TrustCheckpoint
            | Remedy::VerifyCheckpoint
            | Remedy::ChooseColumn
            | Remedy::GiveUnit => String::new(),
        }
    }
}
