//! Chess, and the `uci` command that comes with it.

use super::epd;
use crate::cli::commands::uci;
use crate::cli::game::Game;
use crate::games::chess::{ASPIRATION, CapturesFirst, Chess, Material, auto, policy};
use crate::select::Extension;

/// Chess. It brings the command `uci` with it.
#[inline]
pub fn chess() -> Game<Chess, i32> {
    const CLASSIC: &str = "table+game+killer+history";
    let mut game = Game::keyed("chess", Chess::new(), Material::new);
    game.parts.notation = epd::notation();
    game.parts.for_perft = Chess::without_draw_rules;
    game.info.classic_stack = Some(CLASSIC);
    game.info.tools.push(uci::tool);
    game.indexed_moves()
        .null_move()
        .staged()
        .policy("game", policy())
        .policy("check", Extension::new(Chess::in_check))
        .drawing()
        .orderer("game", CapturesFirst::new)
        .auto(auto)
        .defaults("selective", &format!("--order {CLASSIC} --aspiration {ASPIRATION}"))
        .defaults(
            "search",
            "--algorithm mtdf --order auto:game --table 16 --table-from-depth 1 --depth 6",
        )
        // Chess is solved only where a mate is near, and deepening finds that.
        .defaults("solve", &format!("--algorithm pvs --order {CLASSIC}"))
        .defaults("compare", "--opening-plies 8")
        .defaults("trace", "--depth 1")
}
