//! The plot of a run's population, and what a user may choose about any plot.

use super::{Request, interrupted};
use crate::{
    BigUint, Budget, Error, Monitor, Options, Progress, Remedy, Snapshot, WithNotices,
    plot::{Chart, Figure, Recorder},
    request::{named, request},
    run::SLICE,
    wording::{self, grouped},
};

/// What a plot may spend on counting every generation.
const ALLOWANCE: Budget = Budget::milliseconds(8000);

lifelab_model::named_enum! {
    /// The axes of a plot that are logarithmic.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum LogAxes {
        /// The axis across.
        X = "x",
        /// The axis upward.
        Y = "y",
        /// Both.
        Both = "both",
    }
}

named!(LogAxes, "log", Self::ALL, Self::name);

request! {
    /// How a plot is labelled and scaled.
    #[derive(PartialEq)]
    pub struct PlotStyle {
        /// The heading of a plot
        #[option(long, value_name = "TEXT")]
        pub plot_title: Option<String>,
        /// The axes of a plot to make logarithmic. Zero has no place on such an axis, and is left out
        #[option(long, value_name = "AXES")]
        pub log_axes: Option<LogAxes>,
    }
}

impl PlotStyle {
    pub(crate) fn apply(&self, chart: &mut Chart) {
        self.plot_title.iter().for_each(|title| chart.title.clone_from(title));
        for (axis, own) in [(&mut chart.x, LogAxes::X), (&mut chart.y, LogAxes::Y)] {
            if self.is_logarithmic(own) {
                *axis = axis.clone().logarithmic();
            }
        }
    }

    fn is_logarithmic(&self, axis: LogAxes) -> bool {
        self.log_axes.is_some_and(|axes| axes == axis || axes == LogAxes::Both)
    }
}

/// Refuses a plot of more steps than its axis can show.
pub fn check_plot(steps: &BigUint) -> Result<(), Error> {
    let error = || Error::usage("a plot covers at most 1e290 generations", Some(Remedy::FewerGenerations));
    (*steps <= BigUint::from(10u8).pow(290)).then_some(()).ok_or_else(error)
}

/// Plots the population over so many steps from `start`. It takes its style and its subject from `request`.
pub fn plot(
    start: &Snapshot,
    steps: &BigUint,
    request: &Request,
    options: Options,
    monitor: &dyn Monitor,
) -> WithNotices<Figure> {
    check_plot(steps)?;
    monitor.check().map_err(|_| interrupted("interrupted before the plot was begun"))?;
    let (mut recorder, mut notices) = (Recorder::new(start.clone(), options, ALLOWANCE), Vec::new());
    recorder.is_logarithmic = request.plot_style.is_logarithmic(LogAxes::X);
    while recorder.advance(steps, SLICE)? == Progress::BudgetSpent {
        if monitor.is_cancelled() {
            let last = grouped(&start.generation + recorder.steps());
            notices.push(format!("the plot ends at generation {last}").into());
            break;
        }
        monitor.report(&recorder.steps(), Some(steps));
    }
    let parts =
        request.subject.clone().into_iter().chain([wording::rule(&start.rule), wording::grid(&start.space)]);
    let mut chart = recorder.take_trace().chart(&Vec::from_iter(parts).join("; "));
    request.plot_style.apply(&mut chart);
    Ok((chart.figure(), notices))
}
