//! The node counts of a few fixed searches. A refactoring leaves them alone; a change in behaviour
//! updates them, in a commit that says why.

use plyward::games::connect4::ConnectFour;
use plyward::games::kalah::{ExtraTurnsFirst, Kalah, Stores};
use plyward::games::othello::{FewestRepliesFirst, Mobility, Othello};
use plyward::games::tree::{Estimates, Synthetic};
use plyward::order::TableMove;
use plyward::*;

use crate::support::*;

fn nodes<P: Keyed>(
    mut position: P,
    evaluator: impl Evaluator<P>,
    orderer: impl MoveOrderer<P>,
    algorithm: Algorithm,
    plies: u16,
) -> u64 {
    let searcher =
        Searcher::new(evaluator).orderer(orderer).settings(Settings::new().algorithm(algorithm));
    searcher.table(1 << 18).unwrap().search(&mut position, &depth(plies)).unwrap().stats.nodes
}

#[test]
fn every_algorithm() {
    let counts = EXACT_ALGORITHMS.map(|it| {
        nodes(Kalah::new(), Stores::new(), (TableMove::new(), ExtraTurnsFirst::new()), it, 10)
    });
    assert_eq!(counts, [11821, 11268, 10516, 21704, 13437, 12375]);
}

#[test]
fn every_orderer() {
    let counts: [u64; ORDERERS] = std::array::from_fn(|number| {
        nodes(Othello::new(), Mobility::new(), orderer(number), Algorithm::Pvs, 6)
    });
    assert_eq!(
        counts,
        [
            1833, 1709, 1716, 1497, 1835, 1542, 1671, 1690, 935, 564, 7107, 1459, 1199, 1199, 1356,
            1314
        ]
    );
}

#[test]
fn the_games_own_knowledge() {
    let solved = connect4_solver(1 << 20)
        .solve(&mut ConnectFour::with_size(5, 5).unwrap(), &Limits::new())
        .unwrap();
    let searched =
        nodes(Othello::new(), Mobility::new(), FewestRepliesFirst::new(), Algorithm::Mtdf, 8);
    assert_eq!([solved.stats.nodes, searched], [424282, 5776]);
}

#[test]
fn the_experiment() {
    let tree = Synthetic::new().store().unwrap();
    let result = lab::experiment(&mut tree.root(), Estimates::new(), 7).unwrap();
    let counts = [result.alphabeta, result.deepening, result.deepening_pv]
        .map(|report| report.stats.evaluations);
    assert_eq!(counts, [4341, 6291, 3743]);
}
