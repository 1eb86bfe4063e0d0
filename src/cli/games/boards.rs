//! The board games, each with the notation of its positions and its suites.

use super::{notations, obf};
use crate::Game;
use crate::games::checkers::{self, Checkers};
#[cfg(feature = "chess")]
use crate::games::chess::{self, Chess};
use crate::games::connect4::{self, ConnectFour};
use crate::games::kalah::{self, Kalah};
use crate::games::othello::{self, Othello};
use crate::games::tictactoe::{self, TicTacToe};

/// Tic-tac-toe.
#[inline]
pub fn tictactoe() -> Game<TicTacToe, i32> {
    tictactoe::game().for_command(|it| {
        (it.notation, it.alias) = (notations::tictactoe(), Some("tic-tac-toe"));
        it.side_names = Some(["X", "O"]);
    })
}

/// Connect Four, with the option `--size`.
#[inline]
pub fn connect4() -> Game<ConnectFour, i32> {
    connect4::game()
        .for_command(|it| (it.notation, it.side_names) = (notations::connect4(), Some(["X", "O"])))
}

/// Othello.
#[inline]
pub fn othello() -> Game<Othello, i32> {
    othello::game()
        .for_command(|it| (it.notation, it.side_names) = (obf::notation(), Some(["X", "O"])))
}

/// Kalah, with the options `--pits`, `--stones` and `--empty-capture`.
#[inline]
pub fn kalah() -> Game<Kalah, i32> {
    kalah::game().for_command(|it| it.notation = notations::kalah())
}

/// Checkers (English draughts).
#[inline]
pub fn checkers() -> Game<Checkers, i32> {
    checkers::game().for_command(|it| {
        (it.notation, it.alias) = (notations::checkers(), Some("draughts"));
        it.without_draw_rules = Checkers::without_draw_rules;
        it.side_names = Some(["Black", "White"]);
    })
}

/// Chess. This game also adds the command `uci`.
#[cfg(feature = "chess")]
#[inline]
pub fn chess() -> Game<Chess, i32> {
    chess::game().for_command(|it| {
        (it.notation, it.without_draw_rules) = (super::epd::notation(), Chess::without_draw_rules);
        it.side_names = Some(["White", "Black"]);
        it.tools.push(crate::cli::commands::ugi::uci);
    })
}
