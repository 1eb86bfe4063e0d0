//! The board games that need no other crate.

use std::error::Error;

use super::{notations, obf};
use crate::Player;
use crate::cli::game::Game;
use crate::cli::io::numbers::whole;
use crate::games::checkers::{self, CapturesFirst, Checkers, Material};
use crate::games::connect4::{self, ConnectFour, Threats, ThreatsFirst};
use crate::games::kalah::{self, ExtraTurnsFirst, Kalah, Stores};
use crate::games::othello::{self, Mobility, Othello};
use crate::games::tictactoe::{self, CentreFirst, Lines, TicTacToe};

/// The quickest way to a depth in these games, where a leaf costs less than a look into the table.
const MTDF: &str = "--algorithm mtdf --table-from-depth 2";

/// Tic-tac-toe.
#[inline]
pub fn tictactoe() -> Game<TicTacToe, i32> {
    const METHOD: &str = "--algorithm pvs --order table+killer+game --table 1";
    let mut game = Game::keyed("tictactoe", TicTacToe::new(), Lines::new);
    game.parts.notation = notations::tictactoe();
    game.info.alias = Some("tic-tac-toe");
    game.indexed_moves()
        .drawing()
        .orderer("game", CentreFirst::new)
        .auto(tictactoe::auto)
        .defaults("search", &format!("{METHOD} --no-limit"))
        .defaults("solve", &format!("{METHOD} --no-deepening"))
        .defaults("compare", "--no-limit --opening-plies 2")
        .defaults("trace", "--no-limit")
}

/// Connect Four, with the option `--size`.
#[inline]
pub fn connect4() -> Game<ConnectFour, i32> {
    let mut game = Game::keyed("connect4", ConnectFour::new(), Threats::new);
    game.parts.notation = notations::connect4();
    game.indexed_moves()
        .drawing()
        .orderer("game", ThreatsFirst::new)
        .auto(connect4::auto)
        .for_solving(ConnectFour::for_solving)
        .option("size", "7x6", "width x height", |_, size| board_of_size(size))
        .defaults(
            "search",
            &format!("{MTDF} --order table+game --table 4 --depth-step 6 --depth 14"),
        )
        .defaults("solve", "--algorithm bisection --order game --no-deepening")
        .defaults("compare", "--opening-plies 6")
        .defaults("trace", "--depth 2")
}

fn board_of_size(text: &str) -> Result<ConnectFour, Box<dyn Error>> {
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(width, height)| whole(width).ok().zip(whole(height).ok()));
    let (width, height) = size.ok_or("expected width x height, such as 7x6")?;
    Ok(ConnectFour::with_size(width, height)?)
}

/// Othello.
#[inline]
pub fn othello() -> Game<Othello, i32> {
    let mut game = Game::keyed("othello", Othello::new(), Mobility::new);
    game.parts.notation = obf::notation();
    game.indexed_moves()
        .drawing()
        .orderer("game", othello::orderer)
        .auto(othello::auto)
        .for_solving(Othello::for_solving)
        .defaults(
            "search",
            &format!("{MTDF} --order table+game --table 16 --depth-step 2 --depth 10"),
        )
        .defaults(
            "solve",
            "--algorithm mtdf --order etc:22+table+game --table-from-depth 14 --no-deepening",
        )
        .defaults("compare", "--opening-plies 12")
        .defaults("trace", "--depth 2")
}

/// Kalah, with the options `--pits`, `--stones` and `--empty-capture`.
#[inline]
pub fn kalah() -> Game<Kalah, i32> {
    let mut game = Game::keyed("kalah", Kalah::new(), Stores::new);
    game.parts.notation = notations::kalah();
    game.indexed_moves()
        .drawing()
        .orderer("game", ExtraTurnsFirst::new)
        .auto(kalah::auto)
        .option("pits", "6", "pits on each side", |_, pits| Ok(Kalah::with_size(whole(pits)?, 4)?))
        .option("stones", "4", "stones in each pit", |board, stones| {
            Ok(Kalah::with_size(board.pits(Player::First).len() as u32, whole(stones)?)?)
        })
        .switch(
            "empty-capture",
            "capture the last stone even if the pit opposite is empty",
            |board| board.empty_capture(true),
        )
        .defaults(
            "search",
            &format!("{MTDF} --order table+game --table 16 --depth-step 2 --depth 14"),
        )
        .defaults("solve", "--algorithm mtdf --order table+game --no-deepening")
        .defaults("compare", "--opening-plies 6")
        .defaults("trace", "--depth 2")
}

/// Checkers (English draughts).
#[inline]
pub fn checkers() -> Game<Checkers, i32> {
    const CLASSIC: &str = "table+game+history";
    let mut game = Game::keyed("checkers", Checkers::new(), Material::new);
    game.parts.notation = notations::checkers();
    game.info.alias = Some("draughts");
    game.info.classic_stack = Some(CLASSIC);
    game.parts.for_perft = Checkers::without_draw_rules;
    game.indexed_moves()
        .drawing()
        .orderer("game", CapturesFirst::new)
        .auto(checkers::auto)
        .defaults(
            "search",
            &format!("{MTDF} --order auto:game --table 16 --depth-step 2 --depth 12"),
        )
        .defaults("solve", &format!("--algorithm pvs --order {CLASSIC}"))
        .defaults("compare", "--opening-plies 6")
        .defaults("trace", "--depth 2")
}
