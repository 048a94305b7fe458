//! Timing people's own programs.

use crate::{
    BigUint, Error, ErrorKind, Options, Remedy, Snapshot,
    analysis::{
        marking::{Exam, Task},
        timing::Measurement,
    },
    format::Document,
    program::Program,
    wording::counted,
};

/// Times each program on `start`, and checks its answer. Each replicate begins with another program, and the first is
/// preceded by a run that is not reported.
pub(super) fn time(
    programs: &[&dyn Program],
    start: &Snapshot,
    generations: &BigUint,
    replicate: u64,
    options: Options,
) -> Result<Vec<Measurement>, Error> {
    if programs.is_empty() {
        return Ok(Vec::new());
    }
    let generations = u64::try_from(generations).expect("it has been checked");
    let start = Document { frame: start.space.area(), ..start.clone().into() };
    let mut exam = Exam::of_each_way(vec![(None, start.clone())], Task::cells(generations), options, &())?;
    let mut measure = |program: &dyn Program| {
        let failure = |cause: String, remedy| {
            Error::new(ErrorKind::Input, format!("{}: {cause}", program.name()), remedy)
        };
        let output = program
            .run(&start, generations, &exam.read_options())?
            .map_err(|fault| failure(fault.to_string(), None))?;
        if !exam.mark(&output.answer).verdict.passes() {
            let cause = format!(
                "its answer after {} is wrong, so its time cannot be compared",
                counted(generations, "generation")
            );
            let is_untold = generations > 1 && !program.takes_generations();
            return Err(failure(
                cause,
                Some(if is_untold { Remedy::PassGenerations } else { Remedy::CheckProgram }),
            ));
        }
        Ok(Measurement { seconds: output.time.as_secs_f64(), setup_seconds: 0.0, repeats: 1 })
    };
    programs.iter().filter(|_| replicate == 0).try_for_each(|&program| measure(program).map(drop))?;
    let first = replicate as usize % programs.len();
    let turns = programs.iter().cycle().skip(first).take(programs.len());
    let mut measurements = turns.map(|&program| measure(program)).collect::<Result<Vec<_>, _>>()?;
    measurements.rotate_right(first);
    Ok(measurements)
}
