//! Mirek's Cellebration files, read as Golly reads them.

use lifelab_model::{Pattern, Space, space::Topology};

use super::{
    Codec, Parser, Placement, Problem, ReadError, Reader, Result,
    rle::{Decoder, Dialect},
    text::{after, end_of, is_space, lines, number, quoted, split_while, trimmed},
};

pub(super) const CODEC: Codec = Codec {
    name: "MCell",
    endings: &[],
    read: Reader::Signature(|text| after(text, "#MCell").is_some(), |found, parser| read(found.body, parser)),
    write: None,
    holds: &[],
    moves: |_| false,
};

/// The families whose `#RULE` is an ordinary rule string. Those of others may look like one, and are not.
const GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];

fn read<'a>(text: &'a str, parser: &mut Parser<'a>) -> Result<Pattern> {
    let mut decoder = Decoder::new(Dialect::MCell, (0, 0));
    let (mut game, mut rule, mut board, mut topology) = (None, None, None, Topology::Dead);
    for line in lines(text).skip(1).map(trimmed).filter(|line| !line.is_empty()) {
        let (key, rest) = split_while(line, |character| !is_space(character));
        let value = rest.trim_start();
        match key.to_ascii_uppercase().as_str() {
            "#L" => {
                let rest = decoder.feed(value, parser)?;
                if !rest.is_empty() && rest != "!" {
                    return Err(ReadError::stray(rest, "MCell data"));
                }
            }
            "#GAME" => game = Some(value),
            "#RULE" => rule = rule.or(Some(value)),
            "#GOLLY" => parser.set_rule(value),
            "#BOARD" => board = Some(value),
            "#WRAP" => topology = if value == "0" { Topology::Dead } else { Topology::Torus },
            "#D" => parser.labelled_comment(rest),
            // Golly needs no blank after it.
            upper if upper.starts_with("#GOLLY") => parser.set_rule(&line["#GOLLY".len()..]),
            "#SPEED" | "#CCOLORS" | "#COLORING" | "#PALETTE" | "#DIV" => parser.note_unread(line),
            _ if key.starts_with('#') => parser.hash_line(&line[1..], &[]),
            _ => bail!(line, "each line of an MCell file must start with #, and a line of cells with #L"),
        }
    }
    if parser.notes.declared_rule.is_none() {
        match game.filter(|game| !GAMES.iter().any(|known| known.eq_ignore_ascii_case(game))) {
            None => parser.set_rule(rule.unwrap_or_default()),
            Some(_) if parser.overrides_rule() => {}
            Some(game) => return Err(ReadError::at(game, Problem::MCellFamily(quoted(game)))),
        }
    }
    if let Some(board) = board {
        let (width, height) = board.split_once(['x', 'X']).unwrap_or((board, board));
        let side = |text: &str| {
            number(text.trim(), "a board such as 300x200").map(|side| (side > 0).then_some(side))
        };
        match Space::new(side(width)?, side(height)?, topology) {
            Ok(grid) => parser.grid = Some(grid),
            Err(error) => bail!(board, "{error}"),
        }
    }
    (parser.placement, parser.lenient) = (Placement::Centred, true);
    Ok(decoder.finish(end_of(text), parser)?.0)
}
