//! Which engines a benchmark times.

use crate::{
    EngineKind, Error, ErrorKind, Isa, Notice, Options, Remedy, Snapshot, World, WorldError,
    analysis::timing::Method,
    request::{Engine, parsed_by},
};

/// An engine, perhaps with an instruction set. It is written as `dense` or `dense:words`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EngineChoice(pub Engine, pub Option<Isa>);

parsed_by!(EngineChoice, |text: &str| {
    let (engine, isa) = text.split_once(':').map_or((text, None), |(engine, isa)| (engine, Some(isa)));
    Ok(Self(Engine::parse(engine.trim())?, isa.map(|isa| Isa::parse(isa.trim())).transpose()?))
});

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
    let usual: Vec<_> = usual.iter().map(|&engine| EngineChoice(Engine(Some(engine)), None)).collect();

    let mut methods: Vec<Method> = Vec::new();
    for &EngineChoice(choice @ Engine(engine), isa) in if chosen.is_empty() { &usual } else { chosen } {
        let name = choice.name().to_owned() + &isa.map_or(String::new(), |isa| format!(":{isa}"));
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
        WorldError::Memory { .. } => {
            Error::new(ErrorKind::Memory, format!("{name}: {error}"), Some(Remedy::MoreMemoryOrOtherEngines))
        }
        _ => error.into(),
    }
}
