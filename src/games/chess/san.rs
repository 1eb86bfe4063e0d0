//! Reads a move in algebraic notation or in coordinates.
//!
//! The text is taken apart into what it says of the move, and exactly one legal move must fit all
//! of that.

use cozy_chess::{Board, File, Piece, Rank, Square, get_pawn_attacks};

use super::board::{Chess, Move, en_passant_square};
use crate::games::notation::DASHES;
use crate::{MoveList, Position};

pub(crate) const NO_MOVE: &str = "is not a move, such as Nf3 or g1f3";

/// What a move's text says of it.
#[derive(Clone, Copy)]
struct Description {
    /// `None` in coordinates, which suit any piece.
    piece: Option<Piece>,
    file: Option<File>,
    rank: Option<Rank>,
    to: Square,
    promotion: Option<Piece>,
}

/// The error completes a sentence that starts with the move.
pub(crate) fn read(game: &Chess, text: &str) -> Result<Move, String> {
    let (board, mut legal) = (&game.board, MoveList::new());
    game.moves(&mut legal);
    let text = &without_marks(text).chars().map(figurine_letter).collect::<String>();
    let plain =
        text.to_ascii_lowercase().replace(['x', ':', '=', '(', ')', '/'], "").replace(DASHES, "");
    let castles_to = |mv: &Move, file: File| mv.castles && mv.destination().file() == file;
    let fitting: Vec<&Move> = match plain.replace('0', "o").as_str() {
        "oo" => legal.iter().filter(|mv| castles_to(mv, File::G)).collect(),
        "ooo" => legal.iter().filter(|mv| castles_to(mv, File::C)).collect(),
        _ => {
            let readings = readings(board, &legal, text, &plain);
            if readings.is_empty() {
                return Err(NO_MOVE.into());
            }
            legal.iter().filter(|mv| readings.iter().any(|it| it.fits(board, mv))).collect()
        }
    };
    match fitting[..] {
        [&mv] => Ok(mv),
        [] if legal.is_empty() => Err("is played after the game has ended".into()),
        [] => Err(format!("is not a legal move for {:?}", board.side_to_move())),
        _ => Err(format!("is ambiguous: write one of {fitting:?}")),
    }
}

/// The letter of the piece that `c` depicts, in either colour, or else `c`.
fn figurine_letter(c: char) -> char {
    let place = ('♔'..='♟').position(|figurine| figurine == c);
    place.map_or(c, |place| ['K', 'Q', 'R', 'B', 'N', 'P'][place % 6])
}

fn without_marks(text: &str) -> &str {
    let is_mark = |c: char| c.is_whitespace() || "+#!?".contains(c);
    let text = text.trim_start().trim_end_matches(is_mark);
    let bare = ["e.p.", "ep"].into_iter().find_map(|suffix| text.strip_suffix(suffix));
    bare.map_or(text, |text| text.trim_end_matches(is_mark))
}

/// What the text may mean. Only a first letter `b` can be either a piece or a file.
fn readings(board: &Board, legal: &[Move], text: &str, plain: &str) -> Vec<Description> {
    let mut letters = plain.chars();
    let piece = letters.next().and_then(|letter| Piece::try_from(letter).ok());
    let named = piece.and_then(|piece| Description::read(Some(piece), letters.as_str()));
    let unnamed = Description::read(None, plain);
    let is_meant = |other: Description| {
        other.has_a_piece(board) || legal.iter().any(|mv| other.fits(board, mv))
    };
    match named.zip(unnamed) {
        Some((bishop, _)) if text.starts_with('B') && text.contains(char::is_lowercase) => {
            vec![bishop]
        }
        Some((_, other)) if text.starts_with('b') && is_meant(other) => vec![other],
        _ => named.into_iter().chain(unnamed).collect(),
    }
}

impl Description {
    /// Reads what follows the piece's letter, if there is one.
    fn read(piece: Option<Piece>, text: &str) -> Option<Self> {
        let mut letters: Vec<char> = text.chars().collect();
        let promotion = pop(&mut letters);
        let (to_rank, to_file) = (pop(&mut letters)?, pop(&mut letters)?);
        let (rank, file) = (pop::<Rank>(&mut letters), pop::<File>(&mut letters));
        let piece = piece.or((rank.is_none() || file.is_none()).then_some(Piece::Pawn));
        // A pawn that captures is always named by its file.
        let file = file.or((piece == Some(Piece::Pawn)).then_some(to_file));
        let to = Square::new(to_file, to_rank);
        letters.is_empty().then_some(Self { piece, file, rank, to, promotion })
    }

    fn starts_on(&self, from: Square) -> bool {
        self.file.is_none_or(|file| file == from.file())
            && self.rank.is_none_or(|rank| rank == from.rank())
    }

    fn fits(&self, board: &Board, mv: &Move) -> bool {
        let cozy_chess::Move { from, promotion, .. } = mv.inner;
        self.piece.is_none_or(|piece| board.pieces(piece).has(from) && !mv.castles)
            && self.starts_on(from)
            && (mv.destination(), promotion) == (self.to, self.promotion)
    }

    /// Whether these coordinates start on a piece, or this pawn has its capture but for a pin.
    fn has_a_piece(&self, board: &Board) -> bool {
        let mover = board.side_to_move();
        let has_victim =
            board.colors(!mover).has(self.to) || en_passant_square(board) == Some(self.to);
        let starts = match self.piece {
            None => board.colors(mover),
            Some(_) if !has_victim => return false,
            Some(pawn) => board.colored_pieces(mover, pawn) & get_pawn_attacks(self.to, !mover),
        };
        starts.into_iter().any(|from| self.starts_on(from))
    }
}

/// Takes off the last letter, if it is that of a `T`.
fn pop<T: TryFrom<char>>(letters: &mut Vec<char>) -> Option<T> {
    let read = T::try_from(*letters.last()?).ok()?;
    letters.pop();
    Some(read)
}
