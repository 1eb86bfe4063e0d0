//! Each orderer on its own, without a search.

use std::cmp::Reverse;

use plyward::check::OrderProbe;
use plyward::games::tictactoe::{Lines, TicTacToe};
use plyward::games::tree::{Estimates, Synthetic, SyntheticNode};
use plyward::order::*;
use plyward::*;

use crate::support::*;

fn at(moves: &[u8]) -> OrderProbe<TicTacToe> {
    OrderProbe::new(TicTacToe::new()).after(moves.to_vec())
}

#[test]
fn the_first_of_a_composition_has_priority_and_ties_go_to_the_next() {
    let even = || from_fn(|_: &TicTacToe, cell| cell % 2 == 0);
    let high = || from_fn(|_: &TicTacToe, &cell| cell);
    assert_eq!(at(&[]).order(&mut (even(), high())), [8, 6, 4, 2, 9, 7, 5, 3, 1]);
    assert_eq!(at(&[]).order(&mut (high(), even())), [9, 8, 7, 6, 5, 4, 3, 2, 1]);
    let mut boxed: Vec<Box<dyn MoveOrderer<TicTacToe>>> =
        vec![Box::new(TableMove::new()), Box::new(Some(even()))];
    assert_eq!(at(&[]).table_move(7).order(&mut &mut boxed), [7, 2, 4, 6, 8, 1, 3, 5, 9]);
}

#[test]
fn ranking_is_stable_for_long_lists_and_every_kind_of_key() {
    let mut probe = OrderProbe::new(Synthetic::new().width(300).root().unwrap());
    let mut expected: Vec<u32> = (1..=300).collect();
    expected.sort_by_key(|mv| mv % 3);
    assert_eq!(probe.order(&mut from_fn(|_, mv: &u32| Reverse(mv % 3))), expected);
    assert_eq!(
        probe.order(&mut from_fn(|_, mv: &u32| [u64::MAX, 1 << 63, 0][*mv as usize % 3])),
        expected
    );
    assert_eq!(
        probe.order(&mut from_fn(|_, mv: &u32| [0.5, -1e30, f32::NAN][*mv as usize % 3])),
        expected
    );
}

/// An orderer that is a closure.
struct Calls<F>(F);

impl<P: Position, F: FnMut(&mut Candidates<'_, P>)> MoveOrderer<P> for Calls<F> {
    fn order(&mut self, moves: &mut Candidates<'_, P>) {
        self.0(moves);
    }
}

#[test]
fn tuples_rank_exactly_and_stably_and_ask_once_for_each_move_in_its_present_order() {
    // Neighbours at the ends of each type, which no packing into one number could tell apart.
    let key = |mv: u32| {
        let float = [f64::MAX, f64::MAX.next_down(), -0.5][mv as usize % 3];
        (u64::MAX - u64::from(mv % 2), Reverse(i64::MIN + i64::from(mv % 5)), float, mv % 7 < 3)
    };
    for width in [2, 16, 17, 300] {
        let reversed: Vec<u32> = (1..=width).rev().collect();
        let mut expected = reversed.clone();
        expected.sort_by(|&a, &b| key(b).partial_cmp(&key(a)).unwrap());
        let mut probe = OrderProbe::new(Synthetic::new().width(width).root().unwrap());
        for only_best in [false, true] {
            let mut asked = Vec::new();
            let mut ask = |_: &SyntheticNode, &mv: &u32| {
                asked.push(mv);
                key(mv)
            };
            let order = probe.order(&mut Calls(|moves: &mut Candidates<'_, SyntheticNode>| {
                moves.reverse();
                if only_best { moves.rank_best_by(&mut ask) } else { moves.rank_by(&mut ask) }
            }));
            assert_eq!((&order, &asked), (&expected, &reversed));
        }
    }
}

#[test]
fn tuples_nest_and_reverse_and_rank_children() {
    let nested = |_: &TicTacToe, &cell: &u8| (Reverse((cell % 2, cell > 5)), cell == 7, cell);
    assert_eq!(at(&[]).order(&mut from_fn(nested)), [4, 2, 8, 6, 5, 3, 1, 7, 9]);

    let mut calls = 0;
    let order = at(&[1, 4, 2, 5]).order(&mut Calls(|moves: &mut Candidates<'_, TicTacToe>| {
        moves.rank_by_child(|child| {
            calls += 1;
            (child.outcome().is_some(), calls)
        });
    }));
    assert_eq!((order, calls), (vec![3, 9, 8, 7, 6], 5));
}

#[test]
fn the_table_move_of_a_node_can_be_promoted() {
    fn ply_of(node: &Node<'_, TicTacToe>) -> usize {
        node.ply()
    }
    let mut orderer = Calls(|moves: &mut Candidates<'_, TicTacToe>| {
        assert_eq!((ply_of(&moves.node()), moves.node().table_move().copied()), (1, Some(7)));
        if let Some(mv) = moves.node().table_move() {
            moves.promote(mv);
        }
    });
    assert_eq!(at(&[1]).table_move(7).order(&mut orderer), [7, 2, 3, 4, 5, 6, 8, 9]);
}

#[test]
fn killers_are_the_last_two_cutoffs_of_the_same_ply() {
    let mut killers = Killers::new();
    for cell in [4, 6, 8, 8] {
        at(&[1]).cutoff(&mut killers, &cell);
    }
    at(&[1]).finish(&mut killers, &9, Bound::Upper);
    assert_eq!(at(&[2]).order(&mut killers), [8, 6, 1, 3, 4, 5, 7, 9]);
    assert_eq!(at(&[2, 3]).order(&mut killers), [1, 4, 5, 6, 7, 8, 9]);
}

#[test]
fn any_number_of_killers_can_be_kept() {
    for (slots, first) in [(0, [1, 2, 3, 4]), (1, [6, 1, 2, 3]), (3, [6, 8, 7, 1])] {
        let mut killers = Killers::with_slots(slots);
        [4, 7, 6, 8, 6].iter().for_each(|cell| at(&[5]).cutoff(&mut killers, cell));
        assert_eq!(at(&[9]).order(&mut killers)[..4], first);
    }
}

#[test]
fn history_weighs_by_depth_and_keeps_the_players_apart() {
    let mut history = History::new();
    at(&[]).depth(1).cutoff(&mut history, &2);
    at(&[]).depth(3).cutoff(&mut history, &4);
    assert_eq!(at(&[9, 8]).order(&mut history), [4, 5, 6, 7, 2, 3, 1]);
    assert_eq!(at(&[9]).order(&mut history), [1, 2, 3, 4, 5, 6, 7, 8]);
}

#[test]
fn a_countermove_answers_one_move_wherever_it_is_played() {
    let mut countermove = Countermove::new();
    at(&[1]).cutoff(&mut countermove, &9);
    assert_eq!(at(&[2, 3, 1]).order(&mut countermove)[0], 9);
    assert_eq!(at(&[2]).order(&mut countermove)[0], 1);
}

#[test]
fn earlier_pv_promotions_stay_behind_later_ones() {
    let mut pv = PvFirst::new();
    for line in [&[5][..], &[7, 3], &[5, 9]] {
        at(&[]).finish_iteration(&mut pv, line);
    }
    assert_eq!(at(&[]).order(&mut pv), [5, 7, 1, 2, 3, 4, 6, 8, 9]);
    assert_eq!(
        [at(&[7]).order(&mut pv)[0], at(&[5]).order(&mut pv)[0], at(&[4]).order(&mut pv)[0]],
        [3, 9, 1]
    );
}

#[test]
fn the_refutation_table_keeps_a_line_for_every_root_move() {
    let mut table = Refutation::new();
    at(&[1]).order(&mut table);
    at(&[1, 5]).order(&mut table);
    at(&[1, 5]).finish(&mut table, &9, Bound::Upper);
    at(&[1, 6]).order(&mut table);
    at(&[1, 6]).cutoff(&mut table, &8);
    at(&[1]).finish(&mut table, &5, Bound::Exact);
    let firsts = [&[1][..], &[1, 5], &[1, 6], &[2]].map(|path| at(path).order(&mut table)[0]);
    assert_eq!(firsts, [5, 9, 2, 1]);
}

#[test]
fn random_order_is_a_permutation_that_its_seed_decides() {
    let order = |seed| at(&[]).order(&mut Random::new(seed));
    assert!(order(1) == order(1) && order(1) != order(2));
    assert!((1..=9).all(|cell| order(1).contains(&cell)));
}

#[test]
fn static_goes_by_estimates_and_the_yardsticks_by_true_values() {
    assert_eq!(
        at(&[]).order_with(&mut Static::new(), &mut Lines::new()),
        [5, 1, 3, 7, 9, 2, 4, 6, 8]
    );
    let tree = tree("[9:[1,5],0:[7,8],4:[3,9],2:[3,4]]");
    let order = |mut orderer: &mut dyn MoveOrderer<_>| {
        OrderProbe::new(tree.root()).depth(2).order_with(&mut orderer, &mut Estimates::new())
    };
    assert_eq!(order(&mut Static::new()), [1, 3, 4, 2]);
    assert_eq!(order(&mut Perfect::new()), [2, 3, 4, 1]);
    assert_eq!(order(&mut Worst::new()), [1, 3, 4, 2]);
}
