//! Birth/survival notation in all its spellings, with Hensel's letters and Generations' state count.

use super::{Form, NearRule, Neighbourhood, Parsed, parse_states};
use crate::Lattice;

/// The symbol for each count. Only triangles reach the last three.
pub(in crate::rule) const COUNTS: &str = "0123456789xyz";

/// The arrangements of live neighbours that give birth, or survival: for each count, a bit for each of its
/// letters, or one bit if it has none.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Conditions([u16; COUNTS.len()]);

impl Conditions {
    pub(super) fn accept(&self, neighbourhood: &Neighbourhood, arrangement: u16) -> bool {
        let position = neighbourhood.letters().map_or(0, |letters| letters.position(arrangement));
        self.0[arrangement.count_ones() as usize] >> position & 1 == 1
    }

    /// Adds an arrangement with all those like it: those of its letter, or else of its count.
    pub(super) fn insert(&mut self, neighbourhood: &Neighbourhood, arrangement: u16, by_letter: bool) {
        let count = arrangement.count_ones() as usize;
        self.0[count] |= match neighbourhood.letters().filter(|_| by_letter) {
            Some(letters) => 1 << letters.position(arrangement),
            None => (1 << letters(neighbourhood, count).len().max(1)) - 1,
        };
    }

    /// The fewest and the most conditions that agree with these on all that is `seen`.
    pub(super) fn range(&self, neighbourhood: &Neighbourhood, seen: &Self) -> [Self; 2] {
        let mut all = Self::default();
        (0..=neighbourhood.cells.len()).for_each(|count| all.insert(neighbourhood, (1 << count) - 1, false));
        [
            Self(std::array::from_fn(|count| self.0[count] & seen.0[count])),
            Self(std::array::from_fn(|count| self.0[count] | all.0[count] & !seen.0[count])),
        ]
    }

    /// Each count that is accepted at all, with the letters that narrow it, such as `ak` or `-i`.
    pub fn terms(&self, neighbourhood: &Neighbourhood) -> Vec<(usize, String)> {
        let term = |count: usize| {
            let letters = letters(neighbourhood, count);
            let [missing, present] = [0, 1].map(|wanted| -> String {
                let chosen =
                    letters.char_indices().filter(|(position, _)| self.0[count] >> position & 1 == wanted);
                chosen.map(|(_, letter)| letter).collect()
            });
            match missing.len() {
                0 => (count, String::new()),
                length if length + 1 < present.len() => (count, format!("-{missing}")),
                _ => (count, present),
            }
        };
        (0..COUNTS.len()).filter(|&count| self.0[count] != 0).map(term).collect()
    }

    pub(super) fn spelling(&self, neighbourhood: &Neighbourhood) -> String {
        let terms = self.terms(neighbourhood);
        terms.iter().flat_map(|(count, letters)| [&COUNTS[*count..=*count], letters]).collect()
    }

    fn parse(text: &str, neighbourhood: &Neighbourhood) -> Result<Self, String> {
        let is_triangular = neighbourhood.lattice == Lattice::Triangular;
        let symbols = if is_triangular { COUNTS } else { &COUNTS[..10] };
        // A 1 that breaks the order of the digits can only be the start of a count above 9.
        let has_tens =
            text.contains("10") || text.contains("11") || text.trim_start_matches('0').rfind("12") > Some(0);
        if is_triangular && neighbourhood.cells.len() > 9 && has_tens {
            return Err("the counts 10, 11 and 12 are written x, y and z".to_owned());
        }
        // Textbooks write `S2,3`.
        let is_list = text.split(',').all(|count| count.len() == 1);
        let joined = if is_list { text.replace(',', "") } else { text.to_owned() };
        let mut text = &joined[..];
        let (name, size) = (neighbourhood.name, neighbourhood.cells.len());
        let mut conditions = Self::default();
        while let Some(symbol) = text.chars().next() {
            let count =
                symbols.find(symbol).ok_or_else(|| format!("{symbol:?} is not a count of neighbours"))?;
            if count > size {
                return Err(format!(
                    "a cell has only {size} neighbours in the {name} neighbourhood, not {count}"
                ));
            }
            let narrowing;
            (narrowing, text) =
                text[1..].split_at(text[1..].find(|next| symbols.contains(next)).unwrap_or(text.len() - 1));
            let letters = letters(neighbourhood, count);
            let mut listed = 0;
            for letter in narrowing.strip_prefix('-').unwrap_or(narrowing).chars() {
                listed |= 1 << letters.find(letter).ok_or_else(|| match letters.as_str() {
                    "" => format!("{letter:?} cannot follow {count} in the {name} neighbourhood; write single digits only"),
                    _ => format!("{letter:?} cannot follow {count}; its letters are {letters}"),
                })?;
            }
            let all = (1 << letters.len().max(1)) - 1;
            let accepted = if listed == 0 || narrowing.starts_with('-') { all & !listed } else { listed };
            if ![0, accepted].contains(&conditions.0[count]) {
                return Err(format!("the count {count} appears twice with different letters; write it once"));
            }
            conditions.0[count] = accepted;
        }
        Ok(conditions)
    }
}

fn letters(neighbourhood: &Neighbourhood, count: usize) -> String {
    neighbourhood.letters().map_or(String::new(), |letters| letters.of_count(count))
}

pub(super) fn parse(text: &str) -> Parsed<NearRule> {
    let text = text.to_ascii_lowercase();
    let plausible = match text.trim_start_matches(['b', 's']).as_bytes() {
        [] => !text.is_empty(),
        [b'/', ..] | [b'g', b'0'..=b'9', ..] => true,
        [b'0'..=b'9', ..] if text.starts_with(['b', 's']) => true,
        digits if digits.iter().all(u8::is_ascii_digit) => true,
        _ => text.contains('/'),
    };
    // Triangles' letters alone, as in `bxsyl`, look like a name until they are read.
    Some(read(&text)).filter(|rule| plausible || rule.is_ok())
}

fn read(text: &str) -> Result<NearRule, String> {
    let (text, neighbourhood) = split_suffix(text)?;
    let [birth, survival, states] = fields(&text)?;
    let (birth, survival) = (birth.unwrap_or(""), survival.unwrap_or(""));
    // Golly takes `B3_S23` for the name of a file, and so do we.
    if text.contains('_') && ![birth, survival].concat().contains(char::is_alphabetic) {
        return Err("write / between its parts, as in B3/S23".to_owned());
    }
    let form = Form::BirthSurvival {
        birth: Conditions::parse(birth, neighbourhood)?,
        survival: Conditions::parse(survival, neighbourhood)?,
    };
    NearRule::new(neighbourhood, form, states.map_or(Ok(2), parse_states)?)
}

/// Takes out the neighbourhood's suffix, which may end any part. No count or letter starts as a suffix does.
fn split_suffix(text: &str) -> Result<(String, &'static Neighbourhood), String> {
    let (before, rest) = text.split_at(text.find(['v', 'h', 'l']).unwrap_or(text.len()));
    let (suffix, after) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let found = Neighbourhood::ALL.into_iter().find(|known| known.suffix.eq_ignore_ascii_case(suffix));
    let neighbourhood = found.ok_or_else(|| {
        let known = Neighbourhood::ALL.map(|known| known.suffix)[1..].join(", ");
        format!("it may end in one of the neighbourhoods {known}, but nothing else")
    })?;
    Ok(([before, after].concat(), neighbourhood))
}

/// The text of the birth counts, the survival counts and the number of states, without their labels.
fn fields(text: &str) -> Result<[Option<&str>; 3], String> {
    const BIRTH: usize = 0;
    const SURVIVAL: usize = 1;
    const STATES: usize = 2;
    let misshapen =
        || "write B and the birth counts, then /S and the survival counts, as in B3/S23".to_owned();

    let mut parts = Vec::new();
    for mut part in text.split(['/', '_']) {
        while let Some((start, _)) = part.match_indices(['b', 's', 'g']).find(|&(start, _)| start > 0) {
            parts.push(&part[..start]);
            part = &part[start..];
        }
        parts.push(part);
    }
    let mut fields = [None; 3];
    let mut unlabelled = Vec::new();
    for part in &parts {
        let field = match part.bytes().next() {
            Some(b'b') => BIRTH,
            Some(b's') => SURVIVAL,
            Some(b'c' | b'g') if parts.len() == 3 => STATES,
            _ if parts.len() == 1 => return Err(misshapen()),
            _ => {
                unlabelled.push(*part);
                continue;
            }
        };
        if fields[field].replace(&part[1..]).is_some() {
            return Err(misshapen());
        }
    }
    for part in unlabelled {
        let free = [SURVIVAL, BIRTH, STATES].into_iter().find(|&field| fields[field].is_none());
        fields[free.ok_or_else(misshapen)?] = Some(part);
    }
    Ok(fields)
}
