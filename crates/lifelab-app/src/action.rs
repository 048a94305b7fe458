//! Everything that a button, a menu or a key can ask for, with its one label, hint and icon.

use crate::icons::{
    CLOSE, ERASER, FINISH, FIT, FOLLOW, GRAPH, HELP, Icon, LOOK, MINUS, MOVE, PAUSE, PENCIL, PLAY, PLUS,
    REDO, RESET, RULE, SELECT, STAMP, STEP, STEP_BACK, UNDO,
};

/// Declares enums whose variants each have a label, a hint and perhaps an icon.
macro_rules! labelled {
    ($(pub enum $name:ident { $($variant:ident $(($field:ident: $type:ty))? => $row:expr,)* })*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant $(($type))?,)* }

        impl $name {
            fn row(self) -> (&'static str, &'static str, Option<Icon>) {
                match self { $(Self::$variant $(($field))? => $row,)* }
            }
        }
    )*};
}

labelled! {
    pub enum Tool {
        Draw => ("Draw", "Click a cell to toggle it, or drag to draw", Some(PENCIL)),
        Erase => ("Erase", "Click or drag to erase cells", Some(ERASER)),
        Select => ("Select", "Drag around cells to copy, move, fill or identify them", Some(SELECT)),
        Pan => ("Pan", "Drag to move the view. The right button also pans", Some(MOVE)),
    }

    pub enum Panel {
        Stamps => ("Stamps", "Add patterns from the library to this one", Some(STAMP)),
        Rule => ("Rule", "Change the rule, the shape of the cells or the edges", Some(RULE)),
        Look => ("Look", "Choose the colours, grid lines and neighbour counts", Some(LOOK)),
        Details => ("Details", "Show the population graph, the size, the name and the comments", Some(GRAPH)),
    }

    pub enum Action {
        Home => ("Start screen", "Browse the library, or start something new", None),
        New => ("New drawing", "Start with no cells, under the same rule", None),
        Random => ("Random fill…", "Start from cells scattered at random", None),
        Open => ("Open a file…", "Open RLE, plain text, macrocell, CSV, a picture or a rule file", None),
        OpenClipboard => ("Open the clipboard", "Open copied text or a share link as a new pattern", None),
        Drawings => ("Unsaved drawings…", "Open or discard drawings that you kept for later", None),
        Save => ("Save…", "Save the pattern as a file", None),
        ExportPicture => ("Export a picture…", "Save a PNG picture in the chosen look", None),
        ExportAnimation => ("Export an animation…", "Save an animated GIF in the chosen look", None),
        Experiments => ("Experiments…", "Run many random grids, or count what random soups leave", None),
        Check => ("Check an answer…", "See whether the result of your own Life program is right", None),
        Share => ("Copy a share link", "Copy a link that contains the whole pattern", None),

        Undo => ("Undo", "Take back an edit or a run", Some(UNDO)),
        Redo => ("Redo", "Bring back what was undone", Some(REDO)),
        Cut => ("Cut", "Copy the selection as RLE text, and clear it", None),
        Copy => ("Copy", "Copy the selection, or everything, as RLE text", None),
        CopyForForum => ("Copy for a forum", "Copy RLE in [code] tags, with the name and comments", None),
        Paste => ("Paste", "Paste the clipboard's pattern, then click to place it", None),
        Clear => ("Clear", "Empty the selection", None),
        ClearOutside => ("Clear outside", "Empty everything but the selection", None),
        SelectAll => ("Select all", "Select every cell of the pattern", None),
        Deselect => ("Deselect", "Remove the selection, and keep its cells", Some(CLOSE)),
        Fill => ("Fill at random", "Scatter cells over the selection", None),
        Lift => ("Pick up", "Move the selected cells, then click to place them", None),
        Rotate => ("Rotate", "Turn the selection or the paste clockwise", None),
        RotateBack => ("Rotate back", "Turn the selection or the paste anticlockwise", None),
        FlipAcross => ("Flip left-right", "Swap the left and right sides", None),
        FlipDown => ("Flip top-bottom", "Swap the top and the bottom", None),
        PutDown => ("Put down", "Place the pattern where it is now", None),
        CancelPaste => ("Put away", "Stop placing this pattern", None),
        RestoreLeftOut => ("Go back to it", "Show that drawing, and put it back on the timeline", None),
        DiscardLeftOut => ("Discard it", "Give up that drawing. Undo brings it back", None),
        Use(tool: Tool) => tool.row(),

        Play => ("Play", "Run at the chosen speed", Some(PLAY)),
        RunWithNoEnd => ("Run with no end", "Empty the “Stop after” field, and play", None),
        Stop => ("Pause", "Stop at this generation", Some(PAUSE)),
        Step => ("Step", "Go one generation forward", Some(STEP)),
        BigStep => ("Step at this speed", "Go as many generations as one frame of a run", None),
        StepBack => ("Step back", "Go one generation back", Some(STEP_BACK)),
        Reset => ("Reset", "Go back to the starting cells, and keep the rule and grid", Some(RESET)),
        Finish => ("Finish", "Stop the run, and show a summary", Some(FINISH)),
        GoTo => ("Go to generation…", "Jump to any generation, earlier or later", None),
        SkipToEnd => ("Skip to the end", "Run at full speed until the pattern settles", None),
        Faster => ("Faster", "Double the speed", Some(PLUS)),
        Slower => ("Slower", "Halve the speed", Some(MINUS)),
        Identify => ("Identify", "Find the name, period and speed of the selection, or of all cells", None),

        ZoomIn => ("Zoom in", "The mouse wheel also zooms, at the pointer", Some(PLUS)),
        ZoomOut => ("Zoom out", "The mouse wheel also zooms, at the pointer", Some(MINUS)),
        Scale(_pixels: u8) => ("Set the scale", "Draw each cell this many pixels wide", None),
        Fit => ("Fit", "Show the whole pattern", Some(FIT)),
        FitSelection => ("Fit the selection", "Show the whole selection", None),
        Follow => ("Follow", "Keep the selected spaceship, or the whole pattern, in view", Some(FOLLOW)),
        GridLines => ("Grid lines", "Draw lines between the cells when zoomed in", None),
        Counts => ("Neighbour counts", "Show the number of live neighbours on each cell", None),
        Show(panel: Panel) => panel.row(),
        Help => ("Help", "Read how the game works, and see the keys", Some(HELP)),
    }
}

impl Action {
    pub fn label(self) -> &'static str {
        self.row().0
    }

    pub fn hint(self) -> &'static str {
        self.row().1
    }

    pub fn icon(self) -> Option<Icon> {
        self.row().2
    }
}

use Action::*;

/// A menu's actions, in groups.
pub type Menu = &'static [&'static [Action]];

pub const MENUS: [(&str, Menu); 4] = [("File", FILE), ("Edit", EDIT), ("Run", RUN), ("View", VIEW)];

const FILE: Menu =
    &[&[Home, New, Random, Open, OpenClipboard, Drawings], &[Save, ExportPicture, ExportAnimation, Share]];
const EDIT: Menu = &[
    &[Undo, Redo],
    &[Cut, Copy, CopyForForum, Paste, Clear, ClearOutside],
    &[SelectAll, Deselect, Fill],
    &[Lift, Rotate, RotateBack, FlipAcross, FlipDown],
];
const RUN: Menu = &[
    &[Play, Stop, Step, BigStep, StepBack, Reset, Finish],
    &[Faster, Slower],
    &[GoTo, SkipToEnd, Identify],
    &[Experiments, Check],
];
const VIEW: Menu = &[&[ZoomIn, ZoomOut, Fit, FitSelection, Follow], &[GridLines, Counts], &[Help]];

pub const TOOLS: [Action; 4] = [Use(Tool::Draw), Use(Tool::Erase), Use(Tool::Select), Use(Tool::Pan)];
