//! Mirek's Cellebration files, read as Golly reads them.

use lifelab_model::{Pattern, Space, space::Topology};

use super::{
    Problem,
    codec::{Codec, Reader},
    parser::{Parser, Placement},
    rle::{Dialect, Runs},
    text::{Fault, after, is_among, is_space, lines, number, quoted, split_while, trimmed},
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

fn read<'a>(text: &'a str, parser: &mut Parser<'a>) -> Result<Pattern, Fault> {
    let mut runs = Runs::new(Dialect::MCell, (0, 0), parser);
    let (mut game, mut rule, mut board, mut topology) = (None, None, None, Topology::Dead);
    for line in lines(text).skip(1).map(trimmed).filter(|line| !line.is_empty()) {
        let (key, rest) = split_while(line, |character| !is_space(character));
        let value = rest.trim_start();
        match key.to_ascii_uppercase().as_str() {
            "#L" => {
                let rest = runs.feed(value, parser)?;
                if !rest.is_empty() && rest != "!" {
                    return Err(Fault::stray(rest, "MCell data"));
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
            _ => {
                return Err(Fault::malformed(
                    line,
                    "each line of an MCell file starts with #, and its cells with #L",
                ));
            }
        }
    }
    if !parser.declares_rule() {
        match game.filter(|game| !is_among(game, &GAMES)) {
            None => parser.set_rule(rule.unwrap_or_default()),
            Some(_) if parser.overrides_rule() => {}
            Some(game) => return Err(Fault::at(game, Problem::MCellFamily(quoted(game)))),
        }
    }
    if let Some(board) = board {
        let (width, height) = board.split_once(['x', 'X']).unwrap_or((board, board));
        let side = |text: &str| {
            number::<u64>(text.trim(), "a board such as 300x200")
                .map(|side| Some(side).filter(|&side| side > 0))
        };
        let grid = Space::new(side(width)?, side(height)?, topology);
        parser.grid = Some(grid.map_err(|error| Fault::malformed(board, error.to_string()))?);
    }
    (parser.placement, parser.lenient) = (Placement::Centred, true);
    Ok(runs.finish(&text[text.trim_end().len()..], parser)?.0)
}
