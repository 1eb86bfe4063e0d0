//! The positions and suite lines of the games that have no file format of their own.

use crate::Player::{First, Second};
use crate::cli::formats::Notation;
use crate::cli::formats::case::{is_start, parsed};
use crate::cli::formats::expected::Scale;
use crate::cli::formats::{records, scored};
use crate::games::ParseError;
use crate::games::checkers::Checkers;
use crate::games::connect4::ConnectFour;
use crate::games::kalah::Kalah;
use crate::games::tictactoe::TicTacToe;

/// Nine cells, and 1, 0 or -1.
pub fn tictactoe() -> Notation<TicTacToe> {
    let cells = |board: &TicTacToe| {
        (1..=9)
            .map(|cell| board.cell(cell).map_or('.', |player| ['X', 'O'][player.index()]))
            .collect()
    };
    Notation {
        read_position: Some(Box::new(|_, text| parsed(text, text.parse()))),
        write_position: Some(Box::new(cells)),
        // A board may have spaces in it, if no score follows.
        read_line: Some(Box::new(|start, line| {
            let position =
                |text: &str| parsed(text, if is_start(text) { Ok(*start) } else { text.parse() });
            position(line).or_else(|_| scored::read(line, false, position, |_| Scale::Sign))
        })),
        scale: Some(|_| Scale::Sign),
        ..Notation::of_moves()
    }
}

/// The columns played, and Pascal Pons's score.
pub fn connect4() -> Notation<ConnectFour> {
    let scale = |board: &ConnectFour| Scale::StonesLeft {
        empty: board.width() * board.height() - board.stones(),
    };
    numbers(ConnectFour::after, |board| if board.width() > 9 { "," } else { "" }, scale)
}

/// The pits played, and the final margin.
pub fn kalah() -> Notation<Kalah> {
    let scale = |board: &Kalah| {
        let stones = |player| board.store(player) + board.pits(player).iter().sum::<u16>();
        Scale::Margin { most: (stones(First) + stones(Second)).into() }
    };
    numbers(Kalah::after, |board| if board.pits(First).len() > 9 { "," } else { "" }, scale)
}

/// Moves that are numbers, which `play` plays from the start, and then a score.
fn numbers<P: Copy + 'static>(
    play: fn(P, &str) -> Result<P, ParseError>,
    joiner: fn(&P) -> &'static str,
    scale: fn(&P) -> Scale,
) -> Notation<P> {
    let position = move |start: &P, text: &str| scored::read_digits(text, |it| play(*start, it));
    Notation {
        read_position: Some(Box::new(position)),
        read_line: Some(Box::new(move |start, line| {
            scored::read(line, joiner(start) == ",", |text| position(start, text), scale)
        })),
        joiner,
        scale: Some(scale),
        ..Notation::of_moves()
    }
}

/// PDN's FEN or the moves played, and then operations, as in `; bm 11-15`.
pub fn checkers() -> Notation<Checkers> {
    Notation {
        read_position: Some(Box::new(|_, text| records::read(text))),
        write_position: Some(Box::new(Checkers::fen)),
        gather: Some(records::gather::<Checkers>),
        scale: Some(|_| Scale::Sign),
        ..Notation::of_moves()
    }
}
