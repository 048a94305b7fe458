//! Axes: their ranges, ticks and numbers.

/// What is measured along one side of a plot.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) label: String,
    pub(super) unit: Unit,
    pub(super) is_logarithmic: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Unit {
    Whole,
    Percent,
    Seconds,
    Names(Vec<String>),
}

impl Axis {
    /// An axis of things that are counted.
    pub fn whole(label: impl Into<String>) -> Self {
        Self::new(label, Unit::Whole)
    }

    /// An axis of times in seconds, which are shown in ms, µs or ns where those are shorter.
    pub fn seconds(label: impl Into<String>) -> Self {
        Self::new(label, Unit::Seconds)
    }

    /// An axis of percentages.
    pub fn percent(label: impl Into<String>) -> Self {
        Self::new(label, Unit::Percent)
    }

    /// An axis on which the value 0 stands for the first name, 1 for the second, and so on.
    pub fn names(label: impl Into<String>, names: Vec<String>) -> Self {
        Self::new(label, Unit::Names(names))
    }

    /// Gives equal room to equal ratios. Values that are not above zero are left out. An axis of names stays as it is.
    pub fn logarithmic(self) -> Self {
        Self { is_logarithmic: !matches!(self.unit, Unit::Names(_)), ..self }
    }

    fn new(label: impl Into<String>, unit: Unit) -> Self {
        Self { label: label.into(), unit, is_logarithmic: false }
    }

    pub(super) fn can_show(&self, value: f64) -> bool {
        value.abs() < 1e300 && (value > 1e-300 || !self.is_logarithmic)
    }

    /// A scale that holds those of `values` that it can, and about this many ticks.
    pub(super) fn fit(&self, values: impl IntoIterator<Item = f64>, ticks: usize) -> Scale {
        let shown = values.into_iter().filter(|&value| self.can_show(value));
        let ends =
            shown.map(|value| [value; 2]).reduce(|[low, high], [value, _]| [low.min(value), high.max(value)]);
        let [low, high] = ends.unwrap_or([1.0; 2]);
        if let Unit::Names(names) = &self.unit {
            let ticks = (0..).map(f64::from).zip(names.iter().cloned()).collect();
            return Scale { ends: [-0.5, names.len().max(1) as f64 - 0.5], is_logarithmic: false, ticks };
        }
        let (ends, values) = match self.is_logarithmic {
            true => {
                let slack = (high / low).powf(0.04).clamp(1.05, 1e6);
                let ends = [low / slack, high * slack];
                (ends, Some(ratio_ticks(ends, ticks)).filter(|ticks| ticks.len() > 2))
            }
            false => {
                let slack = match high - low {
                    span if span > high.abs() * 1e-12 => span * 0.03,
                    _ if self.unit == Unit::Whole || high == 0.0 => (high.abs() * 0.05).max(1.0),
                    _ => high.abs() * 0.05,
                };
                ([if low == 0.0 { 0.0 } else { low - slack }, high + slack], None)
            }
        };
        let ticks = match values {
            Some(values) => {
                values.into_iter().map(|value| (value, self.number(value, value, value))).collect()
            }
            None => self.even_ticks(ends, ticks),
        };
        Scale { ends, is_logarithmic: self.is_logarithmic, ticks }
    }

    fn even_ticks(&self, [low, high]: [f64; 2], wanted: usize) -> Vec<(f64, String)> {
        let least = ((high - low) / wanted as f64).max(if self.unit == Unit::Whole { 1.0 } else { 1e-300 });
        let decade = 10f64.powi(exponent(least));
        let step = decade * [1.0, 2.0, 5.0].into_iter().find(|times| times * decade >= least).unwrap_or(10.0);
        let values =
            ((low / step).ceil() as i64..=(high / step).floor() as i64).map(|index| index as f64 * step);
        values.map(|value| (value, self.number(value, step, high.abs().max(low.abs())))).collect()
    }

    /// `value` with the digits to tell it from one `step` away, in a unit that suits `largest`.
    fn number(&self, value: f64, step: f64, largest: f64) -> String {
        let in_units = |power: i32| {
            let decimals = (power - exponent(step)).max(0) as usize;
            format!("{:.decimals$}", value / 10f64.powi(power))
        };
        match (&self.unit, exponent(largest)) {
            _ if value == 0.0 => "0".to_owned(),
            (Unit::Seconds, ..-6) => in_units(-9) + " ns",
            (Unit::Seconds, ..-3) => in_units(-6) + " µs",
            (Unit::Seconds, ..0) => in_units(-3) + " ms",
            (Unit::Seconds, ..9) => grouped(in_units(0)) + " s",
            (Unit::Percent, _) => in_units(0) + "%",
            (_, power @ 9..) if exponent(step) > 5 => {
                let raised = |digit: u8| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(usize::from(digit - b'0'));
                let raised: String = power.to_string().bytes().filter_map(raised).collect();
                format!("{}×10{raised}", in_units(power))
            }
            _ => grouped(in_units(0)),
        }
    }
}

/// The power of ten of the first digit.
fn exponent(value: f64) -> i32 {
    (value.log10() + 1e-9).floor().max(-300.0) as i32
}

/// Powers of ten, with 2 and 5 times each where there is room.
fn ratio_ticks([low, high]: [f64; 2], wanted: usize) -> Vec<f64> {
    let decades = high.log10() - low.log10();
    let times: &[f64] = if 3.0 * decades <= wanted as f64 + 2.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let stride = (decades / (wanted as f64 + 2.0)).ceil().max(1.0) as i32;
    let powers = (exponent(low)..=exponent(high)).filter(|power| power % stride == 0);
    let values = powers.flat_map(|power| times.iter().map(move |times| times * 10f64.powi(power)));
    values.filter(|value| (low..=high).contains(value)).collect()
}

/// A number with commas between its thousands.
pub fn grouped(number: impl ToString) -> String {
    let mut text = number.to_string();
    let (first, mut place) = (usize::from(text.starts_with('-')), text.find('.').unwrap_or(text.len()));
    while place > first + 3 {
        place -= 3;
        text.insert(place, ',');
    }
    text
}

/// An axis that has been fitted to its values.
pub(super) struct Scale {
    pub ends: [f64; 2],
    is_logarithmic: bool,
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// How far along a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f32 {
        let place = |value: f64| if self.is_logarithmic { value.max(f64::MIN_POSITIVE).ln() } else { value };
        let [low, high] = self.ends.map(place);
        ((place(value) - low) / (high - low)).clamp(0.0, 1.0) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis, values: [f64; 2]) -> String {
        axis.fit(values, 6).ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" | ")
    }

    #[test]
    fn ticks_are_round_and_tell_each_other_apart() {
        assert_eq!(labels(Axis::whole(""), [0.0, 5206.0]), "0 | 1,000 | 2,000 | 3,000 | 4,000 | 5,000");
        assert_eq!(labels(Axis::whole(""), [0.0, 2.0]), "0 | 1 | 2");
        assert_eq!(labels(Axis::whole(""), [4.0, 4.0]), "3 | 4 | 5");
        assert_eq!(labels(Axis::whole(""), [0.0, 1.6e12]), "0 | 0.5×10¹² | 1.0×10¹² | 1.5×10¹²");
        assert_eq!(labels(Axis::percent(""), [0.0, 0.6]), "0 | 0.2% | 0.4% | 0.6%");
        assert_eq!(labels(Axis::seconds(""), [0.52, 0.56]), "520 ms | 530 ms | 540 ms | 550 ms | 560 ms");
        assert_eq!(
            labels(Axis::seconds("").logarithmic(), [1e-5, 0.1]),
            "10 µs | 100 µs | 1 ms | 10 ms | 100 ms"
        );
        assert_eq!(labels(Axis::whole("").logarithmic(), [10.0, 200.0]), "10 | 20 | 50 | 100 | 200");
    }
}
