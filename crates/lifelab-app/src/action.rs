//! Everything that a button, a menu or a key can ask for, with its one name, hint and icon.

use crate::icons::{self, Icon};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Draw,
    Erase,
    Select,
    Pan,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Panel {
    Stamps,
    Rule,
    Look,
    Details,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Home,
    New,
    Random,
    Open,
    OpenClipboard,
    Drawings,
    Save,
    ExportPicture,
    ExportAnimation,
    Share,

    Undo,
    Redo,
    Cut,
    Copy,
    CopyForForum,
    Paste,
    Clear,
    ClearOutside,
    SelectAll,
    Deselect,
    Fill,
    Lift,
    Rotate,
    RotateBack,
    FlipAcross,
    FlipDown,
    PutDown,
    CancelPaste,
    Use(Tool),

    Play,
    Stop,
    Step,
    Stride,
    StepBack,
    Reset,
    Finish,
    GoTo,
    SkipToEnd,
    Faster,
    Slower,
    Identify,

    ZoomIn,
    ZoomOut,
    /// To this many pixels a cell.
    Scale(u8),
    Fit,
    FitSelection,
    Follow,
    GridLines,
    Counts,
    Show(Panel),
    Help,
}

use Action::*;

/// The menus, each in groups.
pub const MENUS: [(&str, &[&[Action]]); 4] = [
    (
        "File",
        &[
            &[Home, New, Random, Open, OpenClipboard, Drawings],
            &[Save, ExportPicture, ExportAnimation, Share],
        ],
    ),
    (
        "Edit",
        &[
            &[Undo, Redo],
            &[Cut, Copy, CopyForForum, Paste, Clear, ClearOutside],
            &[SelectAll, Deselect, Fill],
            &[Lift, Rotate, RotateBack, FlipAcross, FlipDown],
        ],
    ),
    (
        "Run",
        &[
            &[Play, Stop, Step, Stride, StepBack, Reset, Finish],
            &[Faster, Slower],
            &[GoTo, SkipToEnd, Identify],
        ],
    ),
    ("View", &[&[ZoomIn, ZoomOut, Fit, FitSelection, Follow], &[GridLines, Counts], &[Help]]),
];

impl Action {
    pub fn label(self) -> &'static str {
        self.words().0
    }

    pub fn hint(self) -> &'static str {
        self.words().1
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Home => ("Start screen", "Browse the library, or start something new"),
            New => ("New drawing", "Start with no cells, under the same rule"),
            Random => ("Random fill…", "Start from cells scattered at random"),
            Open => ("Open a file…", "Open RLE, plain text, macrocell, CSV, a picture or a rule file"),
            OpenClipboard => ("Open the clipboard", "Open copied text or a share link as a new pattern"),
            Drawings => ("Unsaved drawings…", "Open or discard the drawings that were kept for later"),
            Save => ("Save…", "Save the pattern as a file"),
            ExportPicture => ("Export a picture…", "Save a PNG picture in the chosen look"),
            ExportAnimation => ("Export an animation…", "Save an animated GIF in the chosen look"),
            Share => ("Copy a share link", "Copy a link that contains the whole pattern"),
            Undo => ("Undo", "Take back an edit or a run"),
            Redo => ("Redo", "Bring back what was undone"),
            Cut => ("Cut", "Copy the selection as RLE text, and clear it"),
            Copy => ("Copy", "Copy the selection, or everything, as RLE text"),
            CopyForForum => ("Copy for a forum", "Copy RLE text in [code] tags, with the name and comments"),
            Paste => ("Paste", "Paste the clipboard's pattern, then click to place it"),
            Clear => ("Clear", "Empty the selection"),
            ClearOutside => ("Clear outside", "Empty everything but the selection"),
            SelectAll => ("Select all", "Select every cell of the pattern"),
            Deselect => ("Deselect", "Remove the selection, and keep its cells"),
            Fill => ("Fill at random", "Scatter cells over the selection"),
            Lift => ("Pick up", "Move the selected cells, then click to place them"),
            Rotate => ("Rotate", "Turn it clockwise"),
            RotateBack => ("Rotate back", "Turn it anticlockwise"),
            FlipAcross => ("Flip left-right", "Swap its left and right sides"),
            FlipDown => ("Flip top-bottom", "Swap its top and bottom"),
            PutDown => ("Put down", "Place the pattern where it is now"),
            CancelPaste => ("Put away", "Stop placing this pattern"),
            Use(Tool::Draw) => ("Draw", "Click a cell to toggle it, or drag to draw"),
            Use(Tool::Erase) => ("Erase", "Click or drag to erase cells"),
            Use(Tool::Select) => {
                ("Select", "Drag a rectangle around cells to copy, move, fill or identify them")
            }
            Use(Tool::Pan) => ("Pan", "Drag to move the view. The right button also pans"),
            Play => ("Play", "Run at the chosen speed"),
            Stop => ("Pause", "Stop at this generation"),
            Step => ("Step", "Go one generation forward"),
            Stride => ("Step at this speed", "Go forward by one frame of a run at the chosen speed"),
            StepBack => ("Step back", "Go one generation back"),
            Reset => ("Reset", "Go back to the starting cells, and keep the rule and grid"),
            Finish => ("Finish", "Stop the run, and show a summary of it"),
            GoTo => ("Go to generation…", "Jump to any generation, earlier or later"),
            SkipToEnd => ("Skip to the end", "Run at full speed until the pattern settles"),
            Faster => ("Faster", "Double the speed"),
            Slower => ("Slower", "Halve the speed"),
            Identify => ("Identify", "Find the period, speed and name of the selection, or of everything"),
            ZoomIn => ("Zoom in", "The mouse wheel also zooms, at the pointer"),
            ZoomOut => ("Zoom out", "The mouse wheel also zooms, at the pointer"),
            Scale(_) => ("Set the scale", "Draw each cell this many pixels wide"),
            Fit => ("Fit", "Show the whole pattern"),
            FitSelection => ("Fit the selection", "Show the whole selection"),
            Follow => ("Follow", "Keep the selected spaceship, or the whole pattern, in view"),
            GridLines => ("Grid lines", "Draw lines between the cells when zoomed in"),
            Counts => ("Neighbour counts", "Show the number of live neighbours on each cell"),
            Show(Panel::Stamps) => ("Stamps", "Add patterns from the library to this one"),
            Show(Panel::Rule) => ("Rule", "Change the rule, the shape of the cells or the edges"),
            Show(Panel::Look) => ("Look", "Choose the colours, grid lines and neighbour counts"),
            Show(Panel::Details) => {
                ("Details", "Show the population graph, and the pattern's size, name and comments")
            }
            Help => ("Help", "Read how the game works, and see the keys"),
        }
    }

    pub fn icon(self) -> Option<Icon> {
        Some(match self {
            Undo => icons::UNDO,
            Redo => icons::REDO,
            Deselect => icons::CLOSE,
            Use(Tool::Draw) => icons::PENCIL,
            Use(Tool::Erase) => icons::ERASER,
            Use(Tool::Select) => icons::SELECT,
            Use(Tool::Pan) => icons::MOVE,
            Play => icons::PLAY,
            Stop => icons::PAUSE,
            Step => icons::STEP,
            StepBack => icons::STEP_BACK,
            Reset => icons::RESET,
            Finish => icons::FINISH,
            Faster | ZoomIn => icons::PLUS,
            Slower | ZoomOut => icons::MINUS,
            Fit => icons::FIT,
            Follow => icons::FOLLOW,
            Show(Panel::Stamps) => icons::STAMP,
            Show(Panel::Rule) => icons::RULE,
            Show(Panel::Look) => icons::LOOK,
            Show(Panel::Details) => icons::GRAPH,
            Help => icons::HELP,
            _ => return None,
        })
    }
}
