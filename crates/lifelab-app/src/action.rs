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
            Open => ("Open a file…", "RLE, plaintext, macrocell, CSV, a picture or a rule file"),
            OpenClipboard => ("Open the clipboard", "Open copied text or a share link as a new pattern"),
            Drawings => ("Unsaved drawings…", "Open or discard the drawings that were kept for later"),
            Save => ("Save…", "Write the pattern to a file"),
            ExportPicture => ("Export a picture…", "Write a PNG in the present look"),
            ExportAnimation => ("Export an animation…", "Write a GIF in the present look"),
            Share => ("Copy a share link", "The link itself carries the pattern"),
            Undo => ("Undo", "Take back an edit or a run"),
            Redo => ("Redo", "Bring back what was undone"),
            Cut => ("Cut", "Copy the selection as RLE, and clear it"),
            Copy => ("Copy", "Copy the selection, or everything, as RLE"),
            CopyForForum => ("Copy for a forum", "RLE in [code] tags, with its name and comments"),
            Paste => ("Paste", "Float the clipboard's pattern, to be placed with a click"),
            Clear => ("Clear", "Empty the selection"),
            ClearOutside => ("Clear outside", "Empty everything but the selection"),
            SelectAll => ("Select all", "Select every cell of the pattern"),
            Deselect => ("Deselect", "Leave the cells, and drop the selection"),
            Fill => ("Fill at random", "Scatter cells over the selection"),
            Lift => ("Pick up", "Float the selection, to put it down elsewhere"),
            Rotate => ("Rotate", "Turn it clockwise"),
            RotateBack => ("Rotate back", "Turn it anticlockwise"),
            FlipAcross => ("Flip across", "Left and right change places"),
            FlipDown => ("Flip down", "Top and bottom change places"),
            PutDown => ("Put down", "Place it where it floats"),
            CancelPaste => ("Put away", "Stop placing it"),
            Use(Tool::Draw) => ("Draw", "Click a cell to toggle it, or drag to draw"),
            Use(Tool::Erase) => ("Erase", "Drag to rub cells out"),
            Use(Tool::Select) => ("Select", "Drag round cells to copy, move, fill or identify them"),
            Use(Tool::Pan) => ("Pan", "Drag the view. The right button does so with any tool"),
            Play => ("Play", "Run at the chosen speed"),
            Stop => ("Pause", "Stop where it is"),
            Step => ("Step", "One generation forward"),
            Stride => ("Step at this speed", "As many generations as one frame takes"),
            StepBack => ("Step back", "One generation back"),
            Reset => ("Reset", "Go back to the first cells, and keep the rule and grid"),
            Finish => ("Finish", "End the run, and sum it up"),
            GoTo => ("Go to generation…", "Jump forward or back, however far"),
            SkipToEnd => ("Skip to the end", "Run at full speed until the pattern settles"),
            Faster => ("Faster", "Double the speed"),
            Slower => ("Slower", "Halve the speed"),
            Identify => ("Identify", "Find the period, speed and name of the selection, or of everything"),
            ZoomIn => ("Zoom in", "The wheel zooms about the pointer"),
            ZoomOut => ("Zoom out", "The wheel zooms about the pointer"),
            Scale(_) => ("Set the scale", "So many pixels a cell"),
            Fit => ("Fit", "Show the whole pattern"),
            FitSelection => ("Fit the selection", "Show the whole selection"),
            Follow => ("Follow", "Keep the selected spaceship, or the whole pattern, in view"),
            GridLines => ("Grid lines", "Lines between cells that are large enough"),
            Counts => ("Neighbour counts", "Write on each cell how many live neighbours it has"),
            Show(Panel::Stamps) => ("Stamps", "Stamp patterns from the library into this one"),
            Show(Panel::Rule) => ("Rule", "Change the rule, the shape of the cells or the edges"),
            Show(Panel::Look) => ("Look", "Colours, grid lines and neighbour counts"),
            Show(Panel::Details) => ("Details", "The population graph, and what is known of the pattern"),
            Help => ("Help", "How it works, and every key"),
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
