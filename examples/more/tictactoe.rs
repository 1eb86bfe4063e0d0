//! One searcher plays both sides of tic-tac-toe.
//!
//! Run `cargo run --example tictactoe`. Every value is 0, a draw, and the nodes fall as the table fills.

use plyward::games::tictactoe::{CentreFirst, Lines, TicTacToe};
use plyward::order::TableMove;
use plyward::{Limits, Position, Searcher};

fn main() -> Result<(), plyward::Error> {
    let mut searcher = Searcher::new(Lines::new())
        .orderer((TableMove::new(), CentreFirst::new()))
        .table(1 << 20)?;
    let mut board = TicTacToe::new();
    loop {
        let report = searcher.search(&mut board, &Limits::new())?;
        let (Some(cell), Some(value)) = (report.best_move, report.value) else { break };
        println!("{:?} plays {cell}: value {value}, {} nodes", board.turn(), report.stats.nodes);
        board.make(&cell);
    }
    println!("\n{board}");
    Ok(())
}
