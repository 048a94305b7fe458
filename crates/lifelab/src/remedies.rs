//! The library's remedies, in terms of the command's options.

use lifelab_core::{Remedy, format::Choice};

/// What to type instead.
pub fn advice(remedy: Remedy) -> String {
    let advice = match remedy {
        Remedy::Choose(Choice::Pattern) => "choose one with --pick N",
        Remedy::Choose(Choice::PairOrder) => "say which with --pairs x,y or --pairs row,col",
        Remedy::Choose(Choice::CountFrom) => "say where it counts from with --count-from 0, 1 or centre",
        Remedy::Choose(Choice::Rule) => "give the rule with --rule",
        Remedy::Choose(Choice::Invert) => {
            "add --invert to read white pixels as live, or leave it out for black ones"
        }
        Remedy::Choose(Choice::Stagger) => "give a hexagonal rule, or leave out --stagger",
        Remedy::Choose(Choice::OneGrid) => {
            "save one board with a line for each row, or add --one-grid if the table is one board"
        }
        Remedy::Choose(Choice::IgnoreScripts) => {
            "open the file in LifeViewer, or add --ignore-scripts to run it without those cells"
        }
        Remedy::WriteBitmap => {
            "save the pattern as .rle, or with `--format bitmap` for a PNG with a pixel for each cell"
        }
        Remedy::FindPattern(None) => "`lifelab library` lists the built-in patterns",
        Remedy::FindPattern(Some(name)) => {
            return format!("did you mean {name}? {}", advice(Remedy::FindPattern(None)));
        }
        Remedy::FindRule => {
            "`lifelab rule --all` lists the named rules, and --rules-folder adds a folder of .rule files"
        }
        Remedy::OneStart => {
            "leave out either the start, or --random and --seed. To write a file of that name, put --output before it"
        }
        Remedy::GiveSeed => "give one with --seed",
        Remedy::DropLattice => "leave out --lattice, or give --birth and --survive in place of the rule",
        Remedy::DropRuleSuffix => "give the grid either by the rule's suffix, or by --size and --edges",
        Remedy::DropSize => "leave out --size, or choose other --edges",
        Remedy::GiveSize => "add --size, as in --size 100 or --size 120x80",
        Remedy::OtherGrid => "choose another --size or other --edges",
        Remedy::LargerGrid => "give a larger --size, or run it on the plane with --edges infinite",
        Remedy::LargerGridOrOtherCounting => "give a larger --size, or another --count-from",
        Remedy::UsePlane => "put it on the plane with --edges infinite",
        Remedy::FewerCells => "ask for fewer cells with --random, or for a larger grid with --size",
        Remedy::MoreStates => "choose a rule with more states with --rule",
        Remedy::ClearBorder => "to keep them dead, use a --rule without B0",
        Remedy::WriteExercises => {
            "`lifelab check --exercises FOLDER` writes starts that expose such mistakes"
        }
        Remedy::PassGenerations => {
            "the program is not told how many generations to take, unless its command has {generations}"
        }
        Remedy::UseBorder => {
            "if the matrix is meant to hold its own border of dead cells, give --edges border"
        }
        Remedy::CheckProgram => "`lifelab check --program` says what it does wrong",
        Remedy::DropChance => "give the part before the first ~ with --rule",
        Remedy::MoreMemory => "allow more with --memory, as in --memory 16G",
        Remedy::SmallerFill => "ask for a smaller --size or fewer cells, or allow more with --memory",
        Remedy::SmallerPicture => "ask for fewer --pixels, or allow more with --memory",
        Remedy::AutomaticEngine => {
            "leave out --engine, and lifelab will choose an engine that can do the job"
        }
        Remedy::FewerGenerations => "ask for fewer --generations",
        Remedy::OtherFraming => "change --pixels, --cell-size or --region",
        Remedy::MoveRegion(x, y) => {
            return format!(
                "--region counts from the centre of the grid, so the top-left cell is at {x},{y}"
            );
        }
        Remedy::FewerFrames => "ask for fewer --generations, or give a larger --every",
        Remedy::OtherFrameRate => "change --frame-rate",
        Remedy::OtherFrameStep => "change --frame-step, or leave it out",
        Remedy::DropFollow => "leave out --follow, or add --edges infinite",
        Remedy::Trim => "move it to (0, 0) with `lifelab convert --trim`",
        Remedy::Overwrite => "save under another name, or add --overwrite to replace it anyway",
        Remedy::UseBatch => {
            "leave out the rule's suffix, or use `lifelab batch` to run soups on a finite grid"
        }
        Remedy::LargerSteps => {
            "take larger steps, or split the work among several commands with the same --seed"
        }
        Remedy::SameSettings => "give the options that it was made with, or name another file",
        Remedy::WaitForCheckpoint => "wait until that has ended, or name another file",
        Remedy::OtherCheckpoint => "name another file; this one is left as it is",
        Remedy::MoreSoups => "--soups is the total, including the saved soups, so give at least that many",
        Remedy::TrustCheckpoint => "to skip that and get an unverified table, add --trust-checkpoint",
        Remedy::VerifyCheckpoint => "to verify it, leave out --trust-checkpoint",
        Remedy::OtherEngines => "leave it out of --engines",
        Remedy::MoreMemoryOrOtherEngines => {
            "allow more with --memory, or choose other --engines or a smaller --size"
        }
        Remedy::ChooseColumn => "name it with --column",
        Remedy::GiveUnit => "give another unit with --unit",
    };
    advice.to_owned()
}
