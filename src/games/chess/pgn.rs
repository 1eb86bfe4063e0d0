//! Writes a game in Portable Game Notation.

use cozy_chess::Color;
use cozy_chess::util::display_san_move;

use super::board::Chess;
use crate::Position;
use crate::games::movetext::{self, Notation};
use crate::sort::sort_by;

/// The export format allows no longer line of moves.
const LONGEST_LINE: usize = 79;
/// The seven standard tags come first, and it wants the others in ASCII order.
const ROSTER: usize = 7;

/// The game that `moves` make of `position`, under `tags`. The error says what could not be read.
///
/// A `FEN` tag knows of no earlier positions, so the opening's moves that a repetition can reach
/// come first, each marked `{book}`.
pub fn write(
    tags: &[(&str, &str)],
    position: &str,
    moves: &[String],
    result: &str,
) -> Result<String, String> {
    let (_, opening) = movetext::read::<Chess>(position).map_err(|error| error.to_string())?;
    let fen = opening.start;
    let mut game = Chess::read_fen(&fen).map_err(|(_, reason)| reason)?;
    let mut tags = tags.to_vec();
    if fen != Chess::new().fen() {
        tags.extend([("FEN", &*fen), ("SetUp", "1")]);
    }
    sort_by(&mut tags[ROSTER..], Ord::cmp);
    let mut text: String = tags.iter().map(|(name, value)| tag(name, value)).collect();

    let mut words = Vec::new();
    for (ply, name) in opening.moves.iter().chain(moves).enumerate() {
        let mv = game.parse_move(name).ok_or_else(|| format!("{name:?} is not a legal move"))?;
        let count = game.board.fullmove_number();
        let number = match game.board.side_to_move() {
            Color::White => format!("{count}. "),
            // Black's move has its number at the start, and after a comment.
            Color::Black if ply <= opening.moves.len() => format!("{count}... "),
            Color::Black => String::new(),
        };
        words.push(format!("{number}{}", display_san_move(&game.board, mv.inner)));
        words.extend((ply < opening.moves.len()).then(|| "{book}".into()));
        game.make(&mv);
    }
    let mut line_length = LONGEST_LINE;
    for word in words.iter().map(String::as_str).chain([result]) {
        let fits = line_length + 1 + word.len() <= LONGEST_LINE;
        line_length = word.len() + if fits { line_length + 1 } else { 0 };
        text.push(if fits { ' ' } else { '\n' });
        text += word;
    }
    Ok(text + "\n\n")
}

/// A tag pair, whose value stays text whatever it holds.
fn tag(name: &str, value: &str) -> String {
    let value = value.replace('\\', r"\\").replace('"', "\\\"").replace(char::is_control, " ");
    format!("[{name} \"{value}\"]\n")
}
