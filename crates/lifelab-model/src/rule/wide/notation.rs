//! The three ways to write a rule with a range: Larger than Life, Evans's five numbers, and HROT.

use std::fmt;

use super::{Counts, Notation, Parsed, WideRule, WideShape};

pub(in crate::rule) fn parse(text: &str) -> Parsed<WideRule> {
    let text = text.to_ascii_uppercase();
    let (first, _) = text.split_once(',')?;
    match first.strip_prefix('R') {
        Some(range) => range.parse::<u64>().is_ok().then(|| read(&text)),
        None => first.parse::<u64>().is_ok().then(|| read_evans(&text)),
    }
}

fn read_evans(text: &str) -> Result<WideRule, String> {
    match text.split(',').collect::<Vec<_>>()[..] {
        [range, fewest_born, most_born, fewest, most] => {
            read(&format!("R{range},C0,M1,S{fewest}..{most},B{fewest_born}..{most_born},NM"))
        }
        _ => Err("Evans's notation has five numbers, as in 5,34,45,34,58".to_owned()),
    }
}

fn read(text: &str) -> Result<WideRule, String> {
    const MISSHAPEN: &str =
        "write its parts in order, as in R5,C0,M1,S34..58,B34..45,NM or R2,C0,S5-9,B7,9,NN";
    let (text, shape) = text.split_once(",N").unwrap_or((text, "M"));
    let (text, birth) = text.split_once(",B").ok_or(MISSHAPEN)?;
    let (text, survival) = text.split_once(",S").ok_or(MISSHAPEN)?;
    let (text, middle) = text.split_once(",M").map_or((text, None), |(text, middle)| (text, Some(middle)));
    let (range, states) = text[1..].split_once(",C").ok_or(MISSHAPEN)?;

    let states = states.parse::<u16>().ok().filter(|&states| states <= 256);
    let states = states.ok_or("the number of states after C must be from 0 to 256")?.max(2);
    let (birth, survival): (Counts, Counts) = (birth.parse()?, survival.parse()?);
    let notation = match middle {
        None => Notation::Hrot,
        Some(middle @ ("0" | "1")) if birth.runs().len() == 1 && survival.runs().len() == 1 => {
            Notation::LargerThanLife { counts_itself: middle == "1" }
        }
        Some(_) => {
            return Err("M must be 0 or 1, and S and B must then be one run each, as in S34..58".to_owned());
        }
    };
    WideRule::new(
        WideShape::parse(shape, range.parse().unwrap_or(0), states)?,
        states,
        notation,
        [birth, survival],
    )
}

impl fmt::Display for WideRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { shape, birth, survival, .. } = self;
        write!(formatter, "R{},C{},", shape.range, if self.states == 2 { 0 } else { self.states })?;
        match self.notation {
            Notation::LargerThanLife { counts_itself } => {
                let [birth, survival] = [birth, survival]
                    .map(|counts| format!("{}..{}", counts.runs()[0].start(), counts.runs()[0].end()));
                write!(formatter, "M{},S{survival},B{birth},{shape}", u8::from(counts_itself))
            }
            Notation::Hrot if shape.letter == 'M' => write!(formatter, "S{survival},B{birth}"),
            Notation::Hrot => write!(formatter, "S{survival},B{birth},{shape}"),
        }
    }
}
