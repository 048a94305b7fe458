//! The library's errors, warnings and numbers, worded for someone who has no command line.

use lifelab_core::{
    BigInt, BigUint, Error, Notice, Remedy,
    format::Choice,
    wording::{counted, grouped},
};

use crate::Verdict;

/// The cause of an error, and then what the user can do about it.
pub fn error_message(error: &Error) -> String {
    notice_message(&Notice { message: error.to_string(), remedy: error.remedy() })
}

/// A message of several lines ends with the place in a file or a rule, so the advice is then a paragraph of its own.
pub(crate) fn notice_message(Notice { message, remedy }: &Notice) -> String {
    let joint = if message.contains('\n') { "\n\n" } else { "; " };
    remedy.and_then(advice).map_or_else(|| message.clone(), |advice| format!("{message}{joint}{advice}"))
}

/// There is none where the app asks a question instead, or has no such setting.
pub(crate) fn advice(remedy: Remedy) -> Option<String> {
    use Remedy::*;
    let advice = match remedy {
        Choose(Choice::Rule) => "name the rule in the file's header, or open its .rule file first",
        Choose(Choice::Invert) => "invert the picture in a picture editor",
        FindPattern(Some(name)) => return Some(format!("did you mean {name}?")),
        FindPattern(None) => "search the library on the start screen",
        FindRule => "pick a rule from the presets, or open its .rule file first",
        DropRuleSuffix => "leave out the part of the rule after the colon, or choose the same size and edges",
        GiveSize | DropSize | OtherGrid => "choose another size or other edges",
        LargerGrid | LargerGridOrOtherCounting => "make the grid larger, or choose infinite edges",
        UsePlane | DropFollow => "choose infinite edges in the Rule panel first",
        FewerCells => "ask for fewer cells, or for a larger grid",
        MoreStates => "choose a rule with more states",
        ClearBorder => "they stay dead only under a rule without B0",
        DropChance => "set the update chance to 100% and the noise to 0% in the Rule panel",
        MoreMemory | SmallerFill => {
            "use a smaller pattern or grid, or start lifelab from a terminal with a higher memory limit"
        }
        SmallerPicture | OtherFraming => "select a smaller area, or turn off the neighbour counts",
        AutomaticEngine => "start lifelab again without choosing an engine",
        FewerGenerations => "ask for fewer generations",
        OtherFrameRate => "change the frames per second",
        OtherFrameStep => "change the generations per frame, or leave that field empty",
        WriteBitmap => "open a file of the pattern itself, such as RLE",
        Trim => "save it as a macrocell file",
        Choose(Choice::Pattern | Choice::PairOrder | Choice::CountFrom | Choice::Stagger)
        | Choose(Choice::OneGrid | Choice::IgnoreScripts)
        | OneStart
        | GiveSeed
        | DropLattice
        | MoveRegion(..)
        | FewerFrames
        | Overwrite => return None,
        UseBatch => "leave out the part of the rule after the colon, or run a batch",
        LargerSteps => "take larger steps",
        UseBorder => "if the grid holds its own ring of dead cells, choose Dead border",
        WriteExercises => "A start with more live cells, and with some at its edges, shows more mistakes",
        // The app has no checkpoints, runs no programs and times nothing.
        SameSettings | WaitForCheckpoint | OtherCheckpoint | TrustCheckpoint | VerifyCheckpoint => {
            return None;
        }
        OtherEngines | MoreMemoryOrOtherEngines | PassGenerations | CheckProgram => return None,
        MoreSoups | ChooseColumn | GiveUnit => return None,
    };
    Some(advice.to_owned())
}

/// One of the session's own errors. Its text says what to do.
pub(crate) fn error(text: impl std::fmt::Display) -> Error {
    Error::usage(text, None)
}

/// How a run has ended, in a sentence, and on further lines its verdict.
pub fn summary(population: &BigUint, generation: &BigUint, verdict: Option<&Verdict>) -> String {
    let verdict = verdict.map(|verdict| format!("\n{}", verdict.text)).unwrap_or_default();
    let (generation, cells) = (grouped(generation), counted(population, "live cell"));
    format!("Finished at generation {generation} with {cells}.{verdict}")
}

/// A number in full if it has at most `most` digits, or else as in `1.234e56`.
pub fn figure(number: impl Into<BigInt>, most: usize) -> String {
    let number = number.into();
    let digits = number.magnitude().to_string();
    if digits.len() <= most.max(4) {
        return grouped(number);
    }
    let sign = if number < BigInt::ZERO { "-" } else { "" };
    format!("{sign}{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1)
}
