//! Wolfram's elementary automata, whose generations pile up as rows, each below the last.

use super::{Form, NearRule, Neighbourhood, Parsed};
use crate::rule::Offset;

pub(super) fn parse(text: &str) -> Parsed<NearRule> {
    let digits = text.strip_prefix(['W', 'w'])?;
    (!digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit())).then(|| {
        match digits.parse::<u8>() {
            Ok(number) if number % 2 == 0 => NearRule::new(Neighbourhood::MOORE, Form::Wolfram(number), 2),
            _ => Err("a Wolfram rule's number must be even and from 0 to 254, as in W30".to_owned()),
        }
    })
}

pub(super) fn lives(number: u8, alive: impl Fn(Offset) -> bool) -> bool {
    let above = (-1..=1).fold(0, |index, dx| index << 1 | u8::from(alive((dx, -1))));
    alive((0, 0)) || number >> above & 1 == 1
}
