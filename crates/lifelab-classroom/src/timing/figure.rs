//! Timings as a plot.

use lifelab_render::plot::{Axis, BoxPlot, Chart, Datum, Figure, Series};

use super::{Sample, Timings};

impl Timings {
    /// Box plots of one case or, for several sizes, the log-log plot in which each method's growth is a slope.
    pub fn figure(&self, subtitle: &str) -> Figure {
        let (subtitle, time) = (subtitle.to_owned(), Axis::seconds("Time of a run"));
        if self.cases.len() < 2 {
            let samples = self.cases.iter().flat_map(|case| &case.samples);
            let groups = samples.map(|sample| (sample.method.clone(), sample.seconds.clone())).collect();
            return BoxPlot { title: "Time by method".to_owned(), subtitle, axis: time, groups }.figure();
        }
        let datum = |(size, sample): (f64, &Sample)| {
            let [_, lower, median, upper, _] = sample.quantiles();
            Datum { spread: Some([lower, upper]), ..Datum::new(size, median) }
        };
        let series = |method: &str| Series {
            name: method.to_owned(),
            data: self.by_size(method).into_iter().map(datum).collect(),
        };
        let chart = Chart {
            title: "Time against size".to_owned(),
            subtitle,
            x: Axis::whole(&self.size_name).logarithmic(),
            y: time.logarithmic(),
            series: self.methods().into_iter().map(series).collect(),
            note: "Medians and quartiles".to_owned(),
        };
        chart.figure()
    }
}
