//! Which engines take part.

use lifelab_core::{EngineKind, Isa, Options, World, WorldError, analysis::timing::Contestant};

use super::Job;
use crate::{Failure, terminal};

pub const MORE_MEMORY: &str = "allow more with --memory, or choose other --engines or a smaller --size";

/// An engine, of which `None` is `auto`, perhaps with an instruction set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Choice(Option<EngineKind>, Option<Isa>);

impl Choice {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (engine, isa) = text.split_once(':').map_or((text, None), |(engine, isa)| (engine, Some(isa)));
        let kind = EngineKind::ALL.into_iter().find(|kind| kind.name() == engine);
        if kind.is_none() && engine != "auto" {
            return Err(format!(
                "the engines are auto, {}",
                EngineKind::ALL.map(EngineKind::name).join(", ")
            ));
        }
        let available = Isa::available();
        let find = |name: &str| {
            let names: Vec<_> = available.iter().map(|isa| isa.name()).collect();
            let isa = available.iter().copied().find(|isa| isa.name() == name);
            isa.ok_or_else(|| format!("this processor's instruction sets are {}", names.join(", ")))
        };
        Ok(Self(kind, isa.map(find).transpose()?))
    }

    fn contestant(self, options: Options) -> Contestant {
        let Self(engine, isa) = self;
        let name = engine.map_or("auto", EngineKind::name);
        let name = isa.map_or(name.to_owned(), |isa| format!("{name}:{isa}"));
        Contestant { name, options: Options { engine, isa, ..options } }
    }
}

/// Those that were `chosen`, each of which must suit every job, or else those of the usual ones that do.
pub fn contestants(chosen: &[Choice], jobs: &[Job], options: Options) -> Result<Vec<Contestant>, Failure> {
    use EngineKind::{Dense, HashLife, Loop, Matrix, Shifted, Sparse, Tiles};
    let is_finite = jobs.iter().all(|job| job.setting.space.size().is_some());
    let usual =
        if is_finite { &[Loop, Shifted, Matrix, Sparse, Dense][..] } else { &[Sparse, Tiles, HashLife] };
    let usual: Vec<_> = usual.iter().map(|&engine| Choice(Some(engine), None)).collect();

    let mut contestants: Vec<Contestant> = Vec::new();
    for choice in if chosen.is_empty() { &usual } else { chosen } {
        let mut contestant = choice.contestant(options);
        // An engine that races itself shows how much the machine's own noise is.
        let namesakes =
            contestants.iter().filter(|other| Choice(other.options.engine, other.options.isa) == *choice);
        if let earlier @ 1.. = namesakes.count() {
            contestant.name += &format!(" #{}", earlier + 1);
        }
        // The largest job comes last, and is the likeliest to be refused.
        match jobs
            .iter()
            .rev()
            .try_for_each(|job| World::new(job.setting.clone(), contestant.options).map(drop))
        {
            Ok(()) => contestants.push(contestant),
            Err(error @ WorldError::UnsuitableEngine { .. }) if chosen.is_empty() => {
                terminal::remark("note", format!("{error}, so it is left out"));
            }
            Err(error @ WorldError::Memory { .. }) => {
                return Err(Failure::new(format!("{}: {error}", contestant.name)).help(MORE_MEMORY));
            }
            Err(error) => return Err(Failure::usage(error).help("leave it out of --engines")),
        }
    }
    Ok(contestants)
}
