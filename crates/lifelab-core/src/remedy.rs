//! What a user can do about an error or a warning.

use crate::{
    format::{Choice, Warning},
    rule::RuleWarning,
};

/// A change to a request that would avoid an error or a warning. Each front end words it in terms of its own options.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Say something about how a file is to be read.
    Choose(Choice),
    /// Look in the library, perhaps at this pattern with a similar name.
    FindPattern(Option<&'static str>),
    /// Look at the named rules, or say where the rule's file is.
    FindRule,
    /// Ask for either a pattern or a random fill.
    OneStart,
    /// Give a seed.
    GiveSeed,
    /// Leave out the shape of the cells, or give counts in place of the rule.
    DropLattice,
    /// Leave out the rule's grid suffix, or the size and edges that contradict it.
    DropRuleSuffix,
    /// Leave out the size, or choose finite edges.
    DropSize,
    /// Give a size.
    GiveSize,
    /// Choose another size or other edges.
    OtherGrid,
    /// Choose a larger grid, or the plane.
    LargerGrid,
    /// Choose a larger grid, or say that the list of coordinates counts in another way.
    LargerGridOrOtherCounting,
    /// Put the pattern on the plane.
    UsePlane,
    /// Ask for fewer random cells, or for a larger grid.
    FewerCells,
    /// Choose a rule with more states.
    MoreStates,
    /// Keep the cells round the grid dead in some other way than by dead edges.
    ClearBorder,
    /// Say that the outer ring of the grid is a border that stays dead.
    UseBorder,
    /// Tell the program how many generations to take.
    PassGenerations,
    /// Mark the program from starts that expose every usual mistake.
    WriteExercises,
    /// See what is wrong with a program by marking it.
    CheckProgram,
    /// Give the rule without its chance.
    DropChance,
    /// Raise the cap on memory.
    MoreMemory,
    /// Ask for a smaller random fill, or raise the cap on memory.
    SmallerFill,
    /// Ask for a smaller picture, or raise the cap on memory.
    SmallerPicture,
    /// Let lifelab choose the engine.
    AutomaticEngine,
    /// Ask for fewer generations.
    FewerGenerations,
    /// Change a picture's size, its cell size or its region.
    OtherFraming,
    /// Count a region from the grid's centre. These are the column and row of the grid's top-left cell.
    MoveRegion(i64, i64),
    /// Keep fewer generations of a run.
    FewerFrames,
    /// Change the frames a second.
    OtherFrameRate,
    /// Change the generations from one frame to the next.
    OtherFrameStep,
    /// Do not follow the pattern, or put it on the plane.
    DropFollow,
    /// Save the pattern itself, or a bitmap with a pixel for each cell, in place of a drawing.
    WriteBitmap,
    /// Move the pattern to (0, 0).
    Trim,
    /// Save under another name, or confirm that the file is to be replaced.
    Overwrite,
    /// Leave out the rule's grid suffix, or make a batch in place of a census.
    UseBatch,
    /// Ask for a range with fewer values.
    LargerSteps,
    /// Ask for what the checkpoint was made with, or name another file.
    SameSettings,
    /// Wait for the process that is using the checkpoint, or name another file.
    WaitForCheckpoint,
    /// Name another file as the checkpoint.
    OtherCheckpoint,
    /// Ask for at least as many soups as the checkpoint holds.
    MoreSoups,
    /// Use a checkpoint's unverified counts as they are.
    TrustCheckpoint,
    /// Have a checkpoint's soups searched again.
    VerifyCheckpoint,
    /// Leave an engine out of a benchmark.
    OtherEngines,
    /// Raise the cap on memory, or time other engines or a smaller grid.
    MoreMemoryOrOtherEngines,
    /// Say which column of a table holds the times.
    ChooseColumn,
    /// Say which unit the times are in.
    GiveUnit,
}

/// A warning about work that succeeded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    /// What the user should know.
    pub message: String,
    /// What they can do about it.
    pub remedy: Option<Remedy>,
}

impl Notice {
    /// The same notice about the file of this name.
    pub fn about(self, name: &str) -> Self {
        Self { message: format!("{name}: {}", self.message), ..self }
    }

    /// The message, and then the remedy as `advice` words it.
    pub fn worded(&self, advice: impl FnOnce(Remedy) -> String) -> String {
        self.remedy
            .map_or_else(|| self.message.clone(), |remedy| format!("{}; {}", self.message, advice(remedy)))
    }
}

impl From<String> for Notice {
    fn from(message: String) -> Self {
        Self { message, remedy: None }
    }
}

impl From<&Warning> for Notice {
    fn from(warning: &Warning) -> Self {
        Self { message: warning.to_string(), remedy: warning.choice.map(Remedy::Choose) }
    }
}

impl From<RuleWarning> for Notice {
    fn from(warning: RuleWarning) -> Self {
        warning.to_string().into()
    }
}
