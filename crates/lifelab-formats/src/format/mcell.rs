//! Mirek's Cellebration files, read as Golly reads them.

use lifelab_model::{Pattern, Space, space::Topology};

use super::{
    draft::{Draft, Placement},
    rle::{Dialect, Runs},
    text::{Fault, is_space, lines, number, quoted, split_while, trimmed},
};

/// The families whose `#RULE` is an ordinary rule string. Those of others may look like one, and are not.
const GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];

pub(super) fn read<'a>(text: &'a str, draft: &mut Draft<'a>) -> Result<Pattern, Fault> {
    let mut runs = Runs::new(Dialect::MCell, (0, 0), draft);
    let (mut game, mut rule, mut board, mut topology) = (None, None, None, Topology::Dead);
    for line in lines(text).skip(1).map(trimmed).filter(|line| !line.is_empty()) {
        let (key, rest) = split_while(line, |character| !is_space(character));
        let value = rest.trim_start();
        match key.to_ascii_uppercase().as_str() {
            "#L" => {
                let rest = runs.feed(value, draft)?;
                if !rest.is_empty() && rest != "!" {
                    return Err(Fault::stray(rest, "MCell data"));
                }
            }
            "#GAME" => game = Some(value),
            "#RULE" => rule = rule.or(Some(value)),
            "#GOLLY" => draft.set_rule(value),
            "#BOARD" => board = Some(value),
            "#WRAP" => topology = if value == "0" { Topology::Dead } else { Topology::Torus },
            "#D" => draft.labelled_comment(rest),
            // Golly needs no blank after it.
            upper if upper.starts_with("#GOLLY") => draft.set_rule(&line["#GOLLY".len()..]),
            "#SPEED" | "#CCOLORS" | "#COLORING" | "#PALETTE" | "#DIV" => draft.pass_over(line),
            _ if key.starts_with('#') => draft.hash_line(&line[1..], &[]),
            _ => {
                return Err(Fault::malformed(
                    line,
                    "each line of an MCell file starts with #, and its cells with #L",
                ));
            }
        }
    }
    if !draft.declares_rule() {
        match game.filter(|game| !GAMES.iter().any(|known| known.eq_ignore_ascii_case(game))) {
            None => draft.set_rule(rule.unwrap_or_default()),
            Some(_) if draft.overrides_rule() => {}
            Some(game) => {
                let message = format!(
                    "MCell's rules of the family {} are not known; give an equal rule with --rule",
                    quoted(game)
                );
                return Err(Fault::malformed(game, message));
            }
        }
    }
    if let Some(board) = board {
        let (width, height) = board.split_once(['x', 'X']).unwrap_or((board, board));
        let side = |text: &str| {
            number::<u64>(text.trim(), "a board such as 300x200")
                .map(|side| Some(side).filter(|&side| side > 0))
        };
        let grid = Space::new(side(width)?, side(height)?, topology);
        draft.grid = Some(grid.map_err(|error| Fault::malformed(board, error.to_string()))?);
    }
    (draft.placement, draft.lenient) = (Placement::Centred, true);
    Ok(runs.finish(&text[text.trim_end().len()..], draft)?.0)
}
