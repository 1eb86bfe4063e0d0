//! Reads Forsyth–Edwards Notation.

use cozy_chess::{BoardBuilder, Color, File, Piece, Rank, Square};

use super::board::Chess;
use super::validity::Setup;
use crate::games::movetext::Fault;
use crate::games::notation::DASHES;

/// Reads FEN, with or without its two counters.
pub(super) fn read(text: &str) -> Result<Chess, Fault<'_>> {
    let fields: Vec<&str> = text.split_whitespace().take(7).collect();
    let [pieces, side, castling, en_passant, ref counters @ ..] = fields[..] else {
        let reason =
            "FEN needs the pieces, the side to move, the castling rights and the en passant square";
        return Err((&text[text.len()..], reason.into()));
    };
    let counter = |place: usize, default: u16| {
        let Some(&field) = counters.get(place) else { return Ok(default) };
        let count = field.parse::<u64>().map(|count| count.try_into().unwrap_or(u16::MAX));
        let reason = "a move counter must be a whole number; to add moves, put `moves` before them";
        count.map_err(|_| (field, reason.into()))
    };
    let (clock, number) = (counter(0, 0)?, counter(1, 1)?);
    if let Some(&extra) = counters.get(2) {
        let reason = "FEN has at most six fields; to add moves, put `moves` before them";
        return Err((extra, reason.into()));
    }

    let mut builder = BoardBuilder::empty();
    (builder.halfmove_clock, builder.fullmove_number) = (clock.min(100) as u8, number.max(1));
    read_pieces(&mut builder, pieces).map_err(|reason| (pieces, reason))?;
    let mover = side.to_ascii_lowercase().parse();
    builder.side_to_move = mover.map_err(|_| (side, "the side to move must be w or b".into()))?;
    let setup = Setup::of(&builder);
    setup.check().map_err(|reason| (pieces, reason))?;
    read_castling(&mut builder, castling)?;
    if !is_dash(en_passant) {
        let square = en_passant.to_ascii_lowercase().parse();
        let square =
            square.map_err(|_| (en_passant, "expected an en passant square or -".into()))?;
        setup.check_en_passant(square).map_err(|reason| (en_passant, reason))?;
        builder.en_passant = Some(square);
    }
    let board = builder.build().map_err(|_| (pieces, "no game can reach this position".into()))?;
    Ok(Chess::from_board(board, clock))
}

fn is_dash(field: &str) -> bool {
    field.strip_prefix(DASHES) == Some("")
}

fn color_of(letter: char) -> Color {
    if letter.is_ascii_uppercase() { Color::White } else { Color::Black }
}

fn read_pieces(builder: &mut BoardBuilder, pieces: &str) -> Result<(), String> {
    let ranks = pieces.split('/').count();
    if ranks != 8 {
        return Err(format!("the pieces must be 8 ranks, with / between them, not {ranks}"));
    }
    for (row, rank) in pieces.rsplit('/').zip(Rank::ALL) {
        let mut squares = 0;
        for mark in row.chars() {
            if let Some(empty @ 1..=8) = mark.to_digit(10) {
                squares += empty as usize;
                continue;
            }
            let piece = Piece::try_from(mark.to_ascii_lowercase()).map_err(|_| {
                format!("{mark:?} on rank {rank} is none of KQRBNP, nor a digit from 1 to 8")
            })?;
            if let Some(file) = File::try_index(squares) {
                *builder.square_mut(Square::new(file, rank)) = Some((piece, color_of(mark)));
            }
            squares += 1;
        }
        if squares != 8 {
            return Err(format!("rank {rank} has {squares} squares, and needs 8"));
        }
    }
    Ok(())
}

/// A right is `K` or `Q`, or the rook's file as in Shredder's FEN. Only orthodox castling is played.
fn read_castling<'a>(builder: &mut BoardBuilder, field: &'a str) -> Result<(), Fault<'a>> {
    if is_dash(field) {
        return Ok(());
    }
    for (offset, right) in field.char_indices() {
        let fail = |reason: String| Err((&field[offset..], reason));
        let (color, corner) = match right.to_ascii_lowercase() {
            'k' | 'h' => (color_of(right), File::H),
            'q' | 'a' => (color_of(right), File::A),
            _ => {
                return fail(format!("{right:?} is not a castling right: use K, Q, k and q, or -"));
            }
        };
        for (piece, file) in [(Piece::King, File::E), (Piece::Rook, corner)] {
            let square = Square::new(file, Rank::First.relative_to(color));
            if builder.square(square) != Some((piece, color)) {
                let piece = format!("{piece:?}").to_lowercase();
                return fail(format!(
                    "the castling right {right} needs {color:?}'s {piece} on {square}"
                ));
            }
        }
        let rights = builder.castle_rights_mut(color);
        *if corner == File::H { &mut rights.short } else { &mut rights.long } = Some(corner);
    }
    Ok(())
}
