//! Which engines a benchmark times.

use crate::{
    EngineKind, Error, ErrorKind, Isa, Notice, Options, Remedy, Snapshot, World, WorldError,
    analysis::timing::Method,
    serial::{Parse, choice},
};

/// An engine, of which `None` is `auto`, perhaps with an instruction set. It is written as `dense` or `dense:words`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EngineChoice(pub Option<EngineKind>, pub Option<Isa>);

impl Parse for EngineChoice {
    fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (engine, isa) = text.split_once(':').map_or((text, None), |(engine, isa)| (engine, Some(isa)));
        let engines: Vec<_> = [None].into_iter().chain(EngineKind::ALL.map(Some)).collect();
        let isa =
            isa.map(|isa| choice("this processor's instruction set", isa, &Isa::available(), Isa::name));
        Ok(Self(choice("engine", engine, &engines, name)?, isa.transpose()?))
    }
}

fn name(engine: Option<EngineKind>) -> &'static str {
    engine.map_or("auto", EngineKind::name)
}

/// The engines that were `chosen`, each of which must suit every grid. If none was, the usual ones that suit them.
pub(super) fn methods(
    chosen: &[EngineChoice],
    grids: &[&Snapshot],
    options: Options,
    notices: &mut Vec<Notice>,
) -> Result<Vec<Method>, Error> {
    use EngineKind::{Dense, HashLife, Loop, Matrix, Shifted, Sparse, Tiles};
    let is_finite = grids.iter().all(|grid| grid.space.size().is_some());
    let usual =
        if is_finite { &[Loop, Shifted, Matrix, Sparse, Dense][..] } else { &[Sparse, Tiles, HashLife] };
    let usual: Vec<_> = usual.iter().map(|&engine| EngineChoice(Some(engine), None)).collect();

    let mut methods: Vec<Method> = Vec::new();
    for &EngineChoice(engine, isa) in if chosen.is_empty() { &usual } else { chosen } {
        let mut name = name(engine).to_owned() + &isa.map_or(String::new(), |isa| format!(":{isa}"));
        // Timing one engine twice shows how much the machine's own timings vary.
        let is_same = |other: &&Method| (other.options.engine, other.options.isa) == (engine, isa);
        if let earlier @ 1.. = methods.iter().filter(is_same).count() {
            name += &format!(" #{}", earlier + 1);
        }
        let options = Options { engine, isa, ..options };
        // The largest grid comes last, and is the likeliest to be refused.
        match grids.iter().rev().try_for_each(|&grid| World::new(grid.clone(), options).map(drop)) {
            Ok(()) => methods.push(Method { name, options }),
            Err(error @ WorldError::UnsuitableEngine { .. }) if chosen.is_empty() => {
                notices.push(format!("{error}, so it is left out").into());
            }
            Err(error @ WorldError::Memory { .. }) => return Err(failure(&name, error)),
            Err(error) => return Err(Error::usage(error, Some(Remedy::OtherEngines))),
        }
    }
    Ok(methods)
}

/// The error of the method of this name.
pub(super) fn failure(name: &str, error: WorldError) -> Error {
    match error {
        WorldError::Memory { .. } => Error::Other {
            cause: format!("{name}: {error}"),
            kind: ErrorKind::Memory,
            remedy: Some(Remedy::MoreMemoryOrOtherEngines),
        },
        _ => error.into(),
    }
}
