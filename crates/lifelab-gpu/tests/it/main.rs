//! The GPU engine is held to the reference. Any adapter will do, Mesa's software one too.

mod agreement;
mod losses;
#[allow(dead_code, reason = "it is the core's, which uses all of it")]
#[path = "../../../lifelab-core/tests/it/random_rules.rs"]
mod random_rules;
