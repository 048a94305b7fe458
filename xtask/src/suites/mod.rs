//! One module a suite. Each measures the rows that [`Bench::wants`], and prints its tables.

mod app;
mod bindings;
mod census;
mod chance;
mod cluster;
mod command;
mod dense;
mod experiments;
mod formats;
mod gpu;
mod hashlife;
mod methods;
mod pictures;
mod plane;
mod python;
mod rules;
mod verdicts;
mod web;

use anyhow::Result;

use crate::Bench;

type Suite = fn(&Bench) -> Result<()>;

pub const ALL: &[(&str, Suite)] = &[
    // Each name selects its suite on the command line.
    ("dense", dense::run),
    ("plane", plane::run),
    ("hashlife", hashlife::run),
    ("verdicts", verdicts::run),
    ("gpu", gpu::run),
    ("web", web::run),
    ("rules", rules::run),
    ("chance", chance::run),
    ("census", census::run),
    ("cluster", cluster::run),
    ("command", command::run),
    ("formats", formats::run),
    ("pictures", pictures::run),
    ("methods", methods::run),
    ("experiments", experiments::run),
    ("app", app::run),
    ("python", python::run),
    ("r", bindings::r),
    ("octave", bindings::octave),
];
