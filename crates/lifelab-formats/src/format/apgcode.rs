//! Catagolue's names for objects, such as `xq4_153` for the glider: a prefix that says what the object is,
//! and a body that encodes its cells in strips five rows high.
//!
//! [`read`](super::read()) and [`write`](super::write()) take whole apgcodes. These are their parts.

use std::{borrow::Borrow, collections::BTreeMap};

use lifelab_model::{Lattice, Pattern, Point, Rule, Snapshot, pattern::set_bits, rule::StateKind};

use super::{
    Codec, Limit, Parser, Part, Problem, ReadError, Reader, Result, WriteError,
    limits::MAX_APGCODE,
    text::{after, is_among, is_digit, quoted, split_while},
    transform::Symmetry,
    write::tight_box,
};

pub(super) const CODEC: Codec = Codec {
    name: "apgcode",
    endings: &["apgcode", "apg"],
    read: Reader::Layout(|found, parser| read(found.body, parser)),
    // `write` makes the code with its `Namer`.
    write: None,
    holds: &[Part::States],
    moves: |document| tight_box(&document.snapshot, &document.snapshot.pattern).corner != Point::default(),
};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
/// The largest (width + 2) × (height + 2), and the longest body, that Catagolue names.
const MAX_AREA: u64 = 40_000;
const MAX_BODY: usize = 1280;

/// Whether `word` has the form of an apgcode, or of one of the labels that a census gives in place of one.
///
/// ```
/// # use lifelab_formats::format::{self, apgcode};
/// assert!(apgcode::is_apgcode("xs4_33"));
/// let block = format::read("xs4_33".as_bytes(), &Default::default())?;
/// assert_eq!(block.snapshot.pattern.population(), 4u8.into());
/// # Ok::<(), format::ReadError>(())
/// ```
pub fn is_apgcode(word: &str) -> bool {
    let (letters, rest) = split_while(word, |next| !is_digit(next));
    let has_body = is_among(letters, "xs xp xq yl") && rest.trim_start_matches(is_digit).starts_with('_');
    let is_oversized = is_among(letters, "ov_s ov_p ov_q") && !rest.is_empty();
    (has_body || is_oversized || word.starts_with("zz_") || word == "PATHOLOGICAL")
        && word.chars().all(|next| next.is_ascii_alphanumeric() || next == '_')
}

/// The body that encodes `pattern` as it lies, or `None` if it is too large for an apgcode. Triangles are
/// taken to be on the plane.
pub fn body(pattern: &Pattern, rule: &Rule) -> Option<String> {
    encode(&cells(pattern, rule)?, rule)
}

/// The shortest body, and of those the first in ASCII order, over `phases` and over each orientation in
/// which `rule` runs the same. `None` if every phase is too large for an apgcode.
///
/// ```
/// # use lifelab_model::{Pattern, Rule};
/// # use lifelab_formats::format::apgcode;
/// let blinker = Pattern::from_cells([(0, 0, 1), (1, 0, 1), (2, 0, 1)]);
/// assert_eq!(apgcode::body(&blinker, &Rule::default()).unwrap(), "111");
/// assert_eq!(apgcode::canonical_body([&blinker], &Rule::default()).unwrap(), "7");
/// ```
pub fn canonical_body<'a>(phases: impl IntoIterator<Item = &'a Pattern>, rule: &Rule) -> Option<String> {
    least_body(phases, rule, &symmetries(rule))
}

/// The rotations and reflections under which `rule` runs the same.
pub fn symmetries(rule: &Rule) -> Vec<Symmetry> {
    // Finding them takes longer than naming an object, and most objects are Life's.
    let is_life = *rule == Rule::default();
    Symmetry::all(rule.lattice())
        .filter(|symmetry| is_life || rule.is_symmetric_under(|offset| symmetry.apply(offset)))
        .collect()
}

/// [`canonical_body`], given the rule's [`symmetries`].
pub fn least_body(
    phases: impl IntoIterator<Item = impl Borrow<Pattern>>,
    rule: &Rule,
    symmetries: &[Symmetry],
) -> Option<String> {
    let bodies = phases.into_iter().filter_map(|phase| cells(phase.borrow(), rule)).flat_map(|cells| {
        symmetries.iter().filter_map(move |symmetry| {
            // A triangle that is turned upside down must move to a cell of the other kind.
            let shift = i64::from(rule.lattice() == Lattice::Triangular && symmetry.apply((0, 1)).1 < 0);
            let turned = cells.iter().map(|&(x, y, value)| (symmetry.apply((x, y)), value));
            encode(&Vec::from_iter(turned.map(|((x, y), value)| (x + shift, y, value))), rule)
        })
    });
    bodies.min_by(|first, second| (first.len(), first).cmp(&(second.len(), second)))
}

/// The cells of a small pattern near (0, 0), each with the number that its planes encode.
fn cells(pattern: &Pattern, rule: &Rule) -> Option<Vec<(i64, i64, u16)>> {
    let pattern = rule.counted_cells(pattern);
    let area = tight_box(&Snapshot { rule: rule.clone(), ..Snapshot::default() }, &pattern);
    area.size().filter(|&(width, height)| width.max(height) <= MAX_AREA && width * height <= 4 * MAX_AREA)?;
    let value = |state: u8| match rule.state_kind(state) {
        StateKind::Dying => (4 * rule.states().saturating_sub(state.into())).saturating_sub(2),
        _ => state.into(),
    };
    Some(pattern.cells(&area.corner).ok()?.into_iter().map(|(x, y, state)| (x, y, value(state))).collect())
}

fn encode(cells: &[(i64, i64, u16)], rule: &Rule) -> Option<String> {
    let extent = |axis: fn(&(i64, i64, u16)) -> i64| {
        (cells.iter().map(axis).min().unwrap_or(0), cells.iter().map(axis).max().unwrap_or(0))
    };
    let ((left, right), (top, bottom)) = (extent(|cell| cell.0), extent(|cell| cell.1));
    let left = left - i64::from(rule.lattice() == Lattice::Triangular && (left + top) % 2 != 0);
    let (width, height) = ((right - left + 1) as usize, (bottom - top + 1) as usize);
    if (width as u64 + 2) * (height as u64 + 2) > MAX_AREA {
        return None;
    }
    let planes = cells.iter().fold(1, |any, cell| any | cell.2).ilog2() + 1;
    let encode_plane = |plane| {
        let mut columns = vec![0; width * height.div_ceil(5)];
        for &(x, y, value) in cells {
            let (x, y) = ((x - left) as usize, (y - top) as usize);
            columns[y / 5 * width + x] |= ((value >> plane & 1) as u8) << (y % 5);
        }
        let strips = columns.chunks(width).map(encode_strip).collect::<Vec<_>>();
        let used = strips.iter().rposition(|strip| !strip.is_empty());
        used.map_or_else(|| "0".to_owned(), |last| strips[..=last].join("z"))
    };
    Some((0..planes).map(encode_plane).collect::<Vec<_>>().join("_")).filter(|body| body.len() <= MAX_BODY)
}

fn encode_strip(columns: &[u8]) -> String {
    let (mut text, mut empty) = (String::new(), 0);
    for &column in columns {
        if column == 0 {
            empty += 1;
            continue;
        }
        while empty > 39 {
            text.push_str("yz");
            empty -= 39;
        }
        match std::mem::take(&mut empty) {
            few @ ..4 => text.push_str(["", "0", "w", "x"][few]),
            many => text.extend(['y', DIGITS[many - 4].into()]),
        }
        text.push(DIGITS[usize::from(column)].into());
    }
    text
}

/// Reads a word for which [`is_apgcode`] holds.
fn read<'a>(code: &'a str, parser: &mut Parser<'a>) -> Result<Pattern> {
    let rule = parser.rule_so_far();
    parser.document.lacks_position = true;
    let Some((prefix, body)) = code.split_once('_').filter(|_| code.starts_with(['x', 'X'])) else {
        bail!(code, "{} is a census label with no cells; only xs, xp and xq codes hold cells", quoted(code));
    };
    if code.len() > MAX_APGCODE {
        return Err(ReadError::at(code, Limit::Apgcode));
    }
    let mut values = BTreeMap::<(i64, i64), u16>::new();
    for (plane, text) in body.split('_').enumerate() {
        if plane >= 10 || text.is_empty() || text.len() % 2 != text.trim_end_matches(['y', 'Y']).len() % 2 {
            bail!(text, "this part of the apgcode is incomplete or does not belong; copy the code again");
        }
        let (mut x, mut y) = (0, 0);
        let mut digits = text.chars().filter_map(|character| character.to_digit(36)).map(i64::from);
        while let Some(digit) = digits.next() {
            match digit {
                35 => (x, y) = (0, y + 5),
                34 => x += 4 + digits.next().unwrap_or(0),
                32 | 33 => x += digit - 30,
                _ => {
                    set_bits(digit as u64)
                        .for_each(|row| *values.entry((x, y + row as i64)).or_default() |= 1 << plane);
                    x += 1;
                }
            }
        }
    }
    let stated = after(prefix, "xs").filter(|_| !body.contains('_'));
    if let Some(stated) = stated.filter(|stated| stated.parse() != Ok(values.len())) {
        let count = values.len();
        bail!(code, "the apgcode announces {} cells but encodes {count}; copy it again", quoted(stated));
    }
    for ((x, y), value) in values {
        let state = match value {
            2.. if rule.states() > 2 && rule.state_kind(2) == StateKind::Dying => {
                rule.states().checked_sub((value + 2) / 4).filter(|&state| state > 1 && value % 4 == 2)
            }
            _ => Some(value),
        };
        let state = state.and_then(|state| u8::try_from(state).ok());
        let state = state.ok_or_else(|| ReadError::at(body, Problem::ApgcodeState(rule.to_string())))?;
        parser.add_run(x, y, 1, state, body)?;
    }
    Ok(parser.canvas.finish())
}

/// The prefix and the body of an apgcode.
pub(super) type Apgcode = (String, String);

/// Finds an object's apgcode. That takes an engine, so writers are handed one of these.
pub type Namer = fn(&Snapshot) -> Result<Apgcode, WriteError>;

/// Whether `pattern` is small enough to be worth encoding.
pub fn is_small(pattern: &Pattern, rule: &Rule) -> bool {
    cells(pattern, rule).is_some()
}
