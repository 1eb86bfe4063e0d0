//! A searcher that is kept takes no variant of a game for another.

use plyward::games::connect4::ConnectFour;
use plyward::games::kalah::Kalah;
use plyward::games::othello::Othello;
use plyward::games::tree::{Distribution, Estimates, Model, Synthetic};
use plyward::*;

use crate::support::*;

#[test]
fn the_same_moves_on_another_board_are_solved_afresh() {
    let mut solver = connect4_solver(1 << 20);
    let values = [(4, 4), (5, 4)].map(|(width, height)| {
        let mut board = ConnectFour::with_size(width, height).unwrap().after("34122313").unwrap();
        solver.solve(&mut board, &Limits::new()).unwrap().value
    });
    assert_eq!(values, [Some(Value::Score(0)), Some(Value::Loss(12))]);
}

#[test]
fn another_tree_is_searched_afresh() {
    let mut promoted = tree("[[3,12],[2,4]]");
    promoted.promote(&[2]);
    let trees = [tree("[[3,12],[2,4]]"), tree("[[7,9],[8,20]]"), promoted];
    let mut searcher = searcher_of(Estimates::new()).table(1 << 16).unwrap();
    let found = trees.each_ref().map(|tree| {
        let report = searcher.search(&mut tree.root(), &Limits::new()).unwrap();
        (report.value.unwrap(), report.best_move.unwrap())
    });
    assert_eq!(found, [(Value::Score(3), 1), (Value::Score(8), 2), (Value::Score(3), 2)]);
}

#[test]
fn every_variant_has_keys_of_its_own() {
    let recipe = Synthetic::new().depth(2);
    let recipes = [
        recipe,
        recipe.depth(3),
        recipe.width(4),
        recipe.spread(9),
        recipe.error(9),
        recipe.seed(2),
        recipe.model(Model::Ordered),
        recipe.distribution(Distribution::Normal),
    ];
    let board = ConnectFour::new();
    let sizes = [(7, 5), (6, 6), (6, 7)]
        .map(|(width, height)| ConnectFour::with_size(width, height).unwrap());
    let groups = [
        recipes.map(|recipe| recipe.root().unwrap().key()).to_vec(),
        recipes.map(|recipe| recipe.store().unwrap().root().key()).to_vec(),
        [board, board.for_solving()].iter().chain(&sizes).map(Keyed::canonical_key).collect(),
        vec![Othello::new().key(), Othello::new().for_solving().key()],
        vec![Kalah::new().key(), Kalah::new().empty_capture(true).key()],
    ];
    for keys in groups {
        assert_eq!(
            keys.iter().collect::<std::collections::HashSet<_>>().len(),
            keys.len(),
            "{keys:?}"
        );
    }
    assert_eq!(board.for_solving().for_solving().key(), board.for_solving().key());
}
