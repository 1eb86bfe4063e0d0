//! The `plyward` command: the bundled games.

use std::process::ExitCode;

use plyward::cli::{Program, games};

fn main() -> ExitCode {
    let program = Program::new("plyward")
        .game(games::synthetic())
        .game(games::tree())
        .game(games::tictactoe().learnable())
        .game(games::connect4().learnable())
        .game(games::othello().learnable())
        .game(games::kalah().learnable())
        .game(games::checkers().learnable());
    #[cfg(feature = "chess")]
    let program = program.game(games::chess().learnable());
    program.run()
}
