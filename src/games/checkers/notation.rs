//! Checkers as text: PDN's FEN, moves and the drawing of the board.

use std::fmt;
use std::str::FromStr;

use super::board::Checkers;
use super::moves::{BACK_ROWS, Board, Move, bit_of};
use crate::games::ParseError;
use crate::games::movetext::{self, Fault, Notation};
use crate::games::notation::DASHES;
use crate::{MoveList, Player, Position};

const NAMES: [&str; 2] = ["Black", "White"];

impl Checkers {
    /// The position in the FEN of Portable Draughts Notation, which includes no history.
    ///
    /// ```
    /// use plyward::games::checkers::Checkers;
    ///
    /// assert_eq!("B:B1-2:WK22,21".parse::<Checkers>()?.fen(), "B:W21,K22:B1,2");
    /// # Ok::<(), plyward::games::ParseError>(())
    /// ```
    pub fn fen(&self) -> String {
        let list = |man: char| {
            let pieces = (1..=32).filter_map(|square| match self.piece(square)? {
                piece if piece == man => Some(square.to_string()),
                piece => piece.eq_ignore_ascii_case(&man).then(|| format!("K{square}")),
            });
            pieces.collect::<Vec<_>>().join(",")
        };
        format!("{}:W{}:B{}", &NAMES[self.turn().index()][..1], list('w'), list('b'))
    }

    /// The legal move that `text` names, as `11-15` or `9x18x27`. Hyphens and `x` may stand for each other, and
    /// a capture may leave out squares on its way, as `9x27`, if only one move fits. The move is found even if
    /// the game is already drawn.
    pub fn parse_move(&self, text: &str) -> Option<Move> {
        self.read_move(text.trim()).ok()
    }

    /// The error completes a sentence that starts with the move.
    fn read_move(&self, text: &str) -> Result<Move, String> {
        let joins = |c: char| "xX×:".contains(c) || DASHES.contains(&c);
        let squares =
            text.trim_end_matches(['!', '?', '*']).split(joins).map(str::trim).map(square);
        let squares = squares.collect::<Option<Vec<u8>>>().filter(|squares| squares.len() >= 2);
        let squares = squares.ok_or("is not a move, such as 11-15 or 9x18x27")?;
        let mut legal = MoveList::new();
        self.moves(&mut legal);
        let fits = |mv: &Move| {
            let mut route = mv.squares();
            route.next() == Some(squares[0])
                && mv.squares().last() == squares.last().copied()
                && squares[1..].iter().all(|&square| route.any(|stop| stop == square))
        };
        let mut fitting: Vec<Move> = legal.iter().copied().filter(fits).collect();
        if let Some(&whole) = fitting.iter().find(|mv| mv.squares().eq(squares.iter().copied())) {
            fitting = vec![whole];
        }
        let list =
            |moves: &[Move]| moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" or ");
        let mover = NAMES[self.turn().index()];
        match fitting[..] {
            [mv] => Ok(mv),
            [] if legal.is_empty() => Err("is played after the game has ended".into()),
            [] if legal[0].captured != 0 => {
                Err(format!("is illegal: {mover} must capture, by {}", list(&legal)))
            }
            [] => Err(format!("is not a legal move for {mover}")),
            _ => Err(format!("is ambiguous: write {}", list(&fitting))),
        }
    }
}

impl FromStr for Checkers {
    type Err = ParseError;

    /// Reads any of these:
    ///
    /// | Form | Example |
    /// | --- | --- |
    /// | FEN: the side to move and each side's squares, with `K` before a king's | `B:W21,K22:B1-4` |
    /// | The moves played, with or without numbers, `{comments}` and a result | `1. 11-15 22-18 2. 15x22` |
    /// | Both | `W:W21,K22:B1,2 moves 22-18` |
    /// | A game in PDN, whose main line is played | `[FEN "W:W21,K22:B1,2."] 1... 22-18 *` |
    fn from_str(text: &str) -> Result<Self, ParseError> {
        movetext::read(text).map(|(game, _)| game)
    }
}

impl Notation for Checkers {
    const NAMES: &[&str] = &[
        "checkers",
        "draughts",
        "english",
        "american",
        "americanenglish",
        "englishdraughts",
        "americancheckers",
    ];

    fn starts_fen(word: &str) -> bool {
        word.starts_with(char::is_alphabetic) || word.contains(':')
    }

    fn read_fen(fen: &str) -> Result<Self, Fault<'_>> {
        let fen = fen.strip_suffix('.').unwrap_or(fen);
        let mut fields = fen.split(':').map(str::trim);
        let side = fields.next().unwrap_or(fen);
        let Some((turn, "")) = after_colour(side) else {
            return Err((side, "FEN starts with B: or W:, as in B:W21,K22:B1,2".into()));
        };
        let (mut pieces, mut kings) = ([None; 2], 0);
        for field in fields {
            let Some((player, list)) = after_colour(field) else {
                return Err((field, "expected W or B, and that side's squares".into()));
            };
            if pieces[player.index()].is_some() {
                return Err((field, format!("{} is listed twice", NAMES[player.index()])));
            }
            let taken = pieces[player.other().index()].unwrap_or(0);
            let (all, crowned) = read_pieces(list, player, taken)?;
            pieces[player.index()] = Some(all);
            kings |= crowned;
        }
        let of = |player: Player| {
            let reason = || format!("{}'s squares are missing", NAMES[player.index()]);
            pieces[player.index()].ok_or_else(|| (&fen[fen.len()..], reason()))
        };
        let (own, theirs) = (of(turn)?, of(turn.other())?);
        if theirs == 0 {
            let name = NAMES[turn.other().index()];
            return Err((side, format!("{name} has no pieces, so cannot have made the last move")));
        }
        Ok(Self::from_board(Board { own, theirs, kings, turn }))
    }

    fn write_fen(&self) -> String {
        self.fen()
    }

    fn play_word<'a>(&mut self, word: &'a str) -> Result<Move, Fault<'a>> {
        let mv = self.read_move(word).map_err(|reason| (word, reason))?;
        self.make(&mv);
        Ok(mv)
    }

    /// Both players forfeit.
    fn is_own_result(first: u8, second: u8) -> bool {
        first == 0 && second == 0
    }

    fn is_game_type(value: &str) -> bool {
        const ENGLISH: &str = "21";
        ["", ENGLISH].contains(&value.split(',').next().unwrap_or("").trim())
    }
}

fn after_colour(field: &str) -> Option<(Player, &str)> {
    let black = field.strip_prefix(['B', 'b']).map(|rest| (Player::First, rest));
    black.or(field.strip_prefix(['W', 'w']).map(|rest| (Player::Second, rest)))
}

fn square(text: &str) -> Option<u8> {
    let digits = text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|square| digits && (1..=32).contains(square))
}

/// Reads `21,K22,25-28`. Returns all the pieces, and the kings among them.
fn read_pieces(list: &str, player: Player, taken: u64) -> Result<(u64, u64), Fault<'_>> {
    let (mut pieces, mut kings) = (0, 0);
    for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let fail = |reason: String| Err((item, reason));
        let crowned = item.strip_prefix(['K', 'k']);
        let range = crowned.unwrap_or(item);
        let (first, last) = range.split_once(DASHES).unwrap_or((range, range));
        let ends = square(first.trim()).zip(square(last.trim()));
        let Some((first, last)) = ends.filter(|(first, last)| first <= last) else {
            if let Some((_, next)) = item.split_once(char::is_whitespace)
                && next.trim_start().starts_with(|c: char| c.is_ascii_digit())
            {
                let reason =
                    "write `moves` before moves that are to be played, or a comma between squares";
                return Err((next.trim_start(), reason.into()));
            }
            return fail(format!("{item:?} is not a square from 1 to 32, or a range such as 1-12"));
        };
        for square in first..=last {
            let bit = bit_of(square);
            if (pieces | taken) & bit != 0 {
                return fail(format!("square {square} holds two pieces"));
            }
            if crowned.is_none() && BACK_ROWS[player.other().index()] & bit != 0 {
                return fail(format!("a man on {square} would have been crowned: write K{square}"));
            }
            pieces |= bit;
            kings |= crowned.map_or(0, |_| bit);
        }
        if pieces.count_ones() > 12 {
            return fail(format!("{} has more than 12 pieces", NAMES[player.index()]));
        }
    }
    Ok((pieces, kings))
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let squares: Vec<String> = self.squares().map(|square| square.to_string()).collect();
        f.pad(&squares.join(if self.captured == 0 { "-" } else { "x" }))
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Checkers {
    /// Draws the [pieces](Checkers::piece) with Black at the top, and the squares' numbers beside them.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = (0..8).map(|row| {
            let (mut pieces, mut numbers) = (String::new(), String::new());
            let indent = if row % 2 == 0 { "  " } else { "" };
            for square in 4 * row + 1..=4 * row + 4 {
                pieces += &format!("{:>2}  ", self.piece(square).unwrap_or('.'));
                numbers += &format!("{square:>4}");
            }
            format!("{:<20}{indent}{numbers}", format!("{indent}{pieces}"))
        });
        f.write_str(&rows.collect::<Vec<_>>().join("\n"))
    }
}
