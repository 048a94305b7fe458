//! The tests of the library through its public interface, a module a topic.

mod batches;
mod census;
mod cluster;
mod combining;
mod engines;
mod fill;
mod formats;
mod golly;
mod grids;
mod hashlife;
mod identify;
mod library;
mod marking;
mod methods;
mod patterns;
mod plots;
mod random_rules;
mod render;
mod rule_files;
mod rule_strings;
mod rules_against_golly;
mod settling;
mod start;
mod timing;
mod verdicts;
mod viewports;
