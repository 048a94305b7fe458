//! Wolfram's elementary automata. On a grid one cell high, the row itself changes. On any other, as in Golly, the
//! generations pile up as rows, each below the last.

use super::{Background, Form, NearRule, Neighbourhood, Parsed};
use crate::rule::Offset;

pub(super) fn parse(text: &str) -> Parsed<NearRule> {
    let digits = text.strip_prefix(['W', 'w'])?;
    (!digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit())).then(|| {
        let number =
            digits.parse().map_err(|_| "a Wolfram rule's number must be from 0 to 255, as in W30")?;
        Ok(rule(number, false))
    })
}

/// An odd rule only has a meaning on one row. It has no background, so that dead edges stay dead.
pub(super) fn rule(number: u8, is_one_row: bool) -> NearRule {
    let form = Form::Wolfram { number, is_one_row: is_one_row || number % 2 == 1 };
    NearRule { neighbourhood: Neighbourhood::MOORE, form, states: 2, background: Background::Dead }
}

pub(super) fn lives(number: u8, is_one_row: bool, alive: impl Fn(Offset) -> bool) -> bool {
    let cells = (-1..=1).fold(0, |index, dx| index << 1 | u8::from(alive((dx, i64::from(is_one_row) - 1))));
    number >> cells & 1 == 1 || !is_one_row && alive((0, 0))
}
