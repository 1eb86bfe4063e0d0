//! A new orderer, compared with the built-in ones on 100 openings of Connect Four.
//!
//! Run `cargo run --release --example new_orderer`. In the row `mine`, the *cost* is the mean number
//! of evaluations, and a ratio below 1 is cheaper than `killer`. The sentences below the table say
//! which differences are clear.

use plyward::games::connect4::{ConnectFour, Threats, ThreatsFirst};
use plyward::lab::{self, Comparison};
use plyward::order::{Candidates, Feedback, History, Killers, Node};
use plyward::{Limits, MoveOrderer, Searcher};

/// Starts with the column of the latest cutoff at this ply, and works outwards from there.
#[derive(Default)]
struct NearLastCutoff {
    columns: Vec<u8>,
}

impl MoveOrderer<ConnectFour> for NearLastCutoff {
    fn order(&mut self, moves: &mut Candidates<'_, ConnectFour>) {
        let hot = self.columns.get(moves.node().ply()).copied().unwrap_or(4);
        moves.rank_by(|_, column| std::cmp::Reverse(column.abs_diff(hot)));
    }

    fn node_done(&mut self, node: &Node<'_, ConnectFour>, result: &Feedback<'_, u8>) {
        if let Some(&column) = result.cutoff() {
            self.columns.resize(self.columns.len().max(node.ply() + 1), 4);
            self.columns[node.ply()] = column;
        }
    }

    fn clear(&mut self) {
        self.columns.clear();
    }
}

fn main() -> Result<(), plyward::Error> {
    let plain = || Searcher::new(Threats::new());
    let summary = Comparison::new(Limits::new().depth(7))
        .contender("killer", || Ok(plain().orderer(Killers::new())))
        .contender("mine", || Ok(plain().orderer(NearLastCutoff::default())))
        .contender("none", || Ok(plain()))
        .contender("history", || Ok(plain().orderer(History::new())))
        .contender("game", || Ok(plain().orderer(ThreatsFirst::new())))
        .perfect_baseline(Threats::new)
        .run(&lab::openings(&ConnectFour::new(), 100, 6, 1))?;
    println!("{summary}");
    Ok(())
}
