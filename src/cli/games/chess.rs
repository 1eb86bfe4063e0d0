//! Chess, and the `uci` command that comes with it.

use super::epd;
use crate::cli::commands::uci;
use crate::cli::game::Game;
use crate::games::chess::{ASPIRATION, CapturesFirst, Chess, Material, auto, policy};
use crate::select::Extension;

/// Chess. It brings the command `uci` with it.
#[inline]
pub fn chess() -> Game<Chess, i32> {
    const METHOD: &str = "--algorithm pvs --order table+game+killer+history";
    let mut game = Game::keyed("chess", Chess::new(), Material::new);
    game.parts.notation = epd::notation();
    game.parts.for_perft = Chess::without_draw_rules;
    game.info.tools.push(uci::tool);
    game.indexed_moves()
        .null_move()
        .staged()
        .policy("game", policy())
        .policy("check", Extension::new(Chess::in_check))
        .drawing()
        .orderer("game", CapturesFirst::new)
        .auto(auto)
        .defaults("selective", &format!("--aspiration {ASPIRATION}"))
        .defaults("tune", "--algorithm mtdf --table 4 --depth 4")
        .defaults("search", &format!("{METHOD} --table 16 --depth 6"))
        // Chess is solved only where a mate is near, and deepening finds that.
        .defaults("solve", METHOD)
        .defaults("compare", "--depth 3 --opening-plies 8")
        .defaults("trace", "--depth 1")
}
