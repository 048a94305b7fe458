//! The list of functions, with the options that each takes.

use lifelab_core::Error;

use crate::{
    arguments::{Arguments, Lists},
    classroom, experiments, files,
    job::Context,
    pictures, step,
    value::{Value, usage},
    worlds,
};

type Names = &'static [&'static str];

pub struct Function {
    name: &'static str,
    /// The arguments that MATLAB passes without names: those that it must, and then those that it may.
    positional: [Names; 2],
    pub options: &'static [Names],
    pub lists: Lists,
    pub work: fn(&Arguments, &Context) -> Result<Value, Error>,
}

const CELLS: Names = &["cells"];
const GRID: Names = &["cells", "rule", "edges", "info", "size"];
const RULE: Names = &["birth", "survive", "lattice", "neighbourhood"];
const CHANCE: Names = &["update_chance", "noise", "seed"];
const READING: Names = &["pick", "pairs", "count_from", "stagger", "invert", "ignore_scripts", "one_grid"];
const MACHINE: Names = &["engine", "threads", "memory"];
const FILL: Names = &["size", "density", "count", "rule", "edges"];
const LOOK: Names =
    &["file", "generations", "look", "title", "counts", "grid_lines", "no_legend", "pixels", "cell_size"];
const PROGRAMS: Names = &["functions", "program", "format", "time_limit", "generations"];

macro_rules! functions {
    (@lists) => { &[] };
    (@lists $lists:expr) => { $lists };
    ($($name:literal($required:expr, $optional:expr) => $work:path, $options:expr $(, $lists:expr)?;)*) => {
        &[$(Function { name: $name, positional: [$required, $optional], options: &$options, lists: functions!(@lists $($lists)?), work: $work },)*]
    };
}

static ALL: &[Function] = functions! {
    "step"(CELLS, &["generations"]) => step::step, [&["generations"], GRID, RULE, CHANCE, MACHINE, &["sparse"]];
    "neighbours"(CELLS, &[]) => worlds::neighbours, [GRID, RULE];
    "masks"(CELLS, &[]) => worlds::masks, [GRID, RULE];
    "random"(&[], &["size"]) => worlds::random, [FILL, RULE, &["seed", "sparse", "memory"]];
    "history"(CELLS, &["generations"]) => worlds::history, [&["generations", "every"], GRID, RULE, CHANCE, MACHINE];
    "run"(CELLS, &["generations"]) => worlds::run, [&["generations", "sparse"], GRID, RULE, CHANCE, MACHINE];
    "settle"(CELLS, &["limit"]) => worlds::settle, [&["limit", "sparse"], GRID, RULE, CHANCE, MACHINE];
    "identify"(CELLS, &[]) => worlds::identify, [&["generations", "period"], GRID, RULE, MACHINE];
    "read"(CELLS, &[]) => files::read, [&["cells", "rule", "edges", "size", "sparse", "memory"], RULE, READING];
    "write"(&["cells", "file"], &[]) => files::write,
        [&["file", "format", "overwrite", "name", "author", "comments", "memory"], GRID, RULE];
    "patterns"(&[], &["query"]) => files::patterns, [&["query"]];
    "picture"(CELLS, &[]) => pictures::picture, [LOOK, GRID, RULE, CHANCE, MACHINE, &["region"]];
    "animation"(CELLS, &["generations"]) => pictures::animation,
        [&["delay", "every", "follow"], LOOK, GRID, RULE, CHANCE, MACHINE];
    "chart"(&["png"], &[]) => pictures::chart, [&["png", "file"]];
    "batch"(&[], &["size"]) => experiments::batch,
        [FILL, CHANCE, &["replicates", "limit", "exact", "series", "plot_title", "log_axes", "threads", "memory"]],
        &[
            ("size", "sizes"), ("density", "amounts"), ("count", "amounts"), ("rule", "rules"), ("edges", "edges"),
            ("update_chance", "update_chances"), ("noise", "noises"),
        ];
    "census"(&[], &["soups"]) => experiments::census,
        [&["soups", "rule", "seed", "size", "symmetry", "threads", "memory"], RULE];
    "check"(&[], &[]) => classroom::check,
        [&["work", "cells", "info", "rule", "edges", "size", "seed", "answer", "hexagons", "memory"], RULE, PROGRAMS],
        &[("program", "programs")];
    "bench"(&[], &[]) => classroom::bench,
        [&["cells", "info", "engines", "replicates", "seed", "threads", "memory"], FILL, RULE, PROGRAMS],
        &[("program", "programs"), ("size", "sizes"), ("engines", "engines")];
};

pub fn find(name: &str) -> Result<&'static Function, Error> {
    ALL.iter()
        .find(|function| function.name == name)
        .ok_or_else(|| usage(format!("there is no function {name:?}")))
}

/// The arguments of a function that MATLAB passes without names: those that it must, and then those that it may.
pub fn positional(name: &str) -> [&'static [&'static str]; 2] {
    find(name).map_or([&[]; 2], |function| function.positional)
}
