//! Figures from the literature on trees, reproduced by searching.

use std::collections::BTreeSet;

use plyward::games::tree::*;
use plyward::observe::{Observer, Shortcut};
use plyward::order::{Perfect, Static, Worst};
use plyward::*;

use crate::support::*;

const RUSSELL_NORVIG: &str = "[[3,12,8],[2,4,6],[14,5,2]]";
const SIXTEEN: &str = "41 5 12 90 101 80 20 30 34 80 36 35 50 36 25 3";
const PI: &str =
    "314159265358979323846264338327950288419716939937510582097494459230781640628620899";

fn flat(width: u32, leaves: impl IntoIterator<Item = impl ToString>) -> Tree<i32> {
    let text: Vec<String> = leaves.into_iter().map(|leaf| leaf.to_string()).collect();
    TextFormat::new().width(width).read(&text.join(" ")).unwrap()
}

fn leaves<'a>(node: TreeNode<'a, i32>) -> Vec<TreeNode<'a, i32>> {
    if node.outcome().is_some() { vec![node] } else { node.children().flat_map(leaves).collect() }
}

/// The keys of the leaves scored, in order.
struct Scored(Vec<u64>);

impl Observer<TreeNode<'_, i32>, i32> for Scored {
    fn shortcut(&mut self, node: &TreeNode<'_, i32>, shortcut: Shortcut) {
        if shortcut == Shortcut::Ending {
            self.0.push(node.key());
        }
    }
}

/// The value, and the numbers of the leaves evaluated, in order.
fn evaluated(tree: &Tree<i32>, algorithm: Algorithm) -> (Value<i32>, Vec<usize>) {
    let table = if algorithm == Algorithm::Sss { 1 << 20 } else { 0 };
    let mut searcher = searcher_of(Estimates::new())
        .settings(textbook().algorithm(algorithm))
        .table(table)
        .unwrap();
    let mut scored = Scored(Vec::new());
    let report = searcher.observe(&mut tree.root(), &Limits::new(), &mut scored).unwrap();
    assert_eq!(report.stats.evaluations, scored.0.len() as u64);
    let leaves = leaves(tree.root());
    let number = |key: &u64| 1 + leaves.iter().position(|leaf| leaf.key() == *key).unwrap();
    (report.value.unwrap(), scored.0.iter().map(number).collect())
}

#[test]
fn worked_trees_are_pruned_as_in_the_books() {
    let uneven = "[[[[5,6],[7,4,5]],[[3]]],[[[6],[6,9]],[[7]]],[[[5]],[[9,8],[6]]]]";
    for (tree, value, count, pruned) in [
        (tree(RUSSELL_NORVIG), 3, 7, vec![5, 6]),
        (tree(uneven), 6, 9, vec![5, 9, 12, 13, 14]),
        (flat(2, SIXTEEN.split(' ')), 35, 12, vec![7, 8, 15, 16]),
    ] {
        let (found, seen) = evaluated(&tree, Algorithm::AlphaBeta);
        assert_eq!((found, seen.len()), (Value::Score(value), count));
        assert_eq!(
            (1..=tree.leaf_count() as usize)
                .filter(|leaf| !seen.contains(leaf))
                .collect::<Vec<_>>(),
            pruned
        );
    }
    let report = alphabeta(&flat(3, PI.chars()));
    assert_eq!((report.value, report.stats.evaluations), (Some(Value::Score(2)), 31));
}

#[test]
fn sss_star_needs_the_known_counts() {
    assert_eq!(evaluated(&tree(RUSSELL_NORVIG), Algorithm::Sss).1.len(), 7);
    assert_eq!(evaluated(&flat(2, SIXTEEN.split(' ')), Algorithm::Sss).1.len(), 8);
}

/// Stockman's algorithm with its open list: the highest merit first, and the leftmost among equals.
fn stockman(tree: &Tree<i32>) -> Vec<usize> {
    let node = |path: &[u32]| after(&tree.root(), path);
    let leaves = leaves(tree.root());
    let mut open = BTreeSet::from([(i64::MIN, Vec::<u32>::new(), false)]);
    let mut seen = Vec::new();
    loop {
        let (negated_merit, path, solved) = open.pop_first().unwrap();
        let (here, is_max) = (node(&path), path.len() % 2 == 0);
        if !solved && here.outcome().is_some() {
            seen.push(1 + leaves.iter().position(|leaf| leaf.key() == here.key()).unwrap());
            let score = i64::from(here.estimate().unwrap()) * if is_max { 1 } else { -1 };
            open.insert((negated_merit.max(-score), path, true));
        } else if !solved {
            let count = if is_max { here.children().len() as u32 } else { 1 };
            open.extend(
                (1..=count).map(|child| (negated_merit, [&path[..], &[child]].concat(), false)),
            );
        } else if let Some((&last, parent)) = path.split_last() {
            if is_max && node(parent).child(last + 1).is_some() {
                open.insert((negated_merit, [parent, &[last + 1]].concat(), false));
            } else {
                open.retain(|(_, other, _)| !other.starts_with(parent));
                open.insert((negated_merit, parent.to_vec(), true));
            }
        } else {
            return seen;
        }
    }
}

#[test]
fn sss_star_evaluates_the_leaves_of_stockmans_algorithm_each_once() {
    for seed in 0..200 {
        let (width, plies, noise) =
            (2 + seed as u32 % 3, 2 + seed as u16 % 4, [2, 100][seed as usize / 12 % 2]);
        let tree = Synthetic::new()
            .width(width)
            .depth(plies)
            .spread(noise)
            .error(noise)
            .seed(seed)
            .store()
            .unwrap();
        assert_eq!(evaluated(&tree, Algorithm::Sss).1, stockman(&tree), "seed {seed}");
    }
}

#[test]
fn mtdf_does_not_take_a_pass_for_each_of_many_rising_moves() {
    let tree = flat(10_000, 1..=10_000);
    let mut searcher =
        searcher_of(Estimates::new()).settings(textbook().algorithm(Algorithm::Mtdf));
    let report = searcher.search(&mut tree.root(), &Limits::new()).unwrap();
    assert!(report.value == Some(Value::Score(10_000)) && report.stats.re_searches < 50);
}

#[test]
#[ignore = "slow"]
fn slow_mean_evaluations_over_all_orders_of_the_leaves() {
    for (width, leaves, numerator, denominator) in
        [(2, 4, 11, 3), (2, 8, 719, 105), (3, 9, 521, 70)]
    {
        let orders: u64 = (1..=leaves).product();
        let trees: Vec<Tree<i32>> = (0..orders)
            .map(|mut number| {
                let mut left: Vec<u64> = (0..leaves).collect();
                flat(
                    width,
                    (1..=leaves).rev().map(|size| {
                        let place = number % size;
                        number /= size;
                        left.remove(place as usize)
                    }),
                )
            })
            .collect();
        let mut searcher = searcher_of(Estimates::new()).settings(textbook());
        let count = |tree| {
            searcher.search(&mut Tree::root(tree), &Limits::new()).unwrap().stats.evaluations
        };
        assert_eq!(trees.iter().map(count).sum::<u64>() * denominator, numerator * orders);
    }
}

fn minimal(width: u64, plies: u16) -> u64 {
    width.pow(u32::from(plies).div_ceil(2)) + width.pow(u32::from(plies) / 2) - 1
}

fn assert_minimal_in_every_iteration(width: u32, plies: u16, total: u64) {
    let mut root = Synthetic::new().width(width).depth(plies).error(0).root().unwrap();
    let report = searcher_of(Estimates::new())
        .ordered(Static::new())
        .search(&mut root, &Limits::new())
        .unwrap();
    for iteration in &report.iterations {
        assert_eq!(iteration.stats.evaluations, minimal(width.into(), iteration.depth));
    }
    assert_eq!(report.stats.evaluations, total);
}

#[test]
fn true_estimates_in_static_order_give_knuths_minimum_in_every_iteration() {
    assert_minimal_in_every_iteration(5, 7, 1239);
}

#[test]
#[ignore = "slow"]
fn slow_knuths_minimum_holds_in_deep_and_in_wide_trees() {
    assert_minimal_in_every_iteration(4, 20, 4_543_805);
    assert_minimal_in_every_iteration(36, 8, 5_230_793);
}

#[test]
fn the_yardsticks_are_uncounted_and_say_so() {
    let mut root = Synthetic::new().root().unwrap();
    let searcher = || searcher_of(Estimates::new()).settings(textbook());
    let plain = searcher().search(&mut root, &Limits::new()).unwrap().stats;
    let perfect =
        searcher().ordered(Perfect::new()).search(&mut root, &Limits::new()).unwrap().stats;
    let worst = searcher().ordered(Worst::new()).search(&mut root, &Limits::new()).unwrap().stats;
    assert_eq!((perfect.evaluations, perfect.ordering_evaluations), (749, 0));
    assert_eq!(perfect.first_move_cutoff_rate(), Some(1.0));
    assert!(
        plain.evaluations < worst.evaluations && worst.evaluations < 78_125,
        "deep cutoffs remain"
    );
    assert_eq!([plain.used_oracle, perfect.used_oracle, worst.used_oracle], [false, true, true]);
}

#[test]
fn a_tree_built_for_it_needs_every_leaf() {
    // Each later move is better for its player, and the deeper a move, the more it matters.
    for (width, plies) in [(2u32, 8), (3, 5), (5, 4)] {
        let leaf = |number: u32| -> i32 {
            let term =
                |ply: u32| (number / width.pow(plies - 1 - ply) % width * width.pow(ply)) as i32;
            (0..plies).map(|ply| if ply % 2 == 0 { term(ply) } else { -term(ply) }).sum()
        };
        let tree = flat(width, (0..width.pow(plies)).map(leaf));
        assert_eq!(alphabeta(&tree).stats.evaluations, tree.leaf_count());
    }
}
