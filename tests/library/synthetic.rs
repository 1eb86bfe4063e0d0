//! The synthetic tree's promises, and PV reordering against physical reordering.

use std::collections::BTreeSet;

use plyward::games::tree::*;
use plyward::order::PvFirst;
use plyward::*;

use crate::support::*;

const DISTRIBUTIONS: [Distribution; 3] =
    [Distribution::Uniform, Distribution::Normal, Distribution::Exponential];

fn inner_nodes(node: TreeNode<'_, i32>) -> Vec<TreeNode<'_, i32>> {
    node.children().flat_map(inner_nodes).chain(node.outcome().is_none().then_some(node)).collect()
}

fn negated_children(node: &TreeNode<'_, i32>) -> Vec<i32> {
    node.children().map(|child| -child.estimate().unwrap()).collect()
}

#[test]
fn spread_and_error_are_hard_bounds_and_every_size_within_them_occurs() {
    for distribution in DISTRIBUTIONS {
        for (spread, error) in [(100, 25), (1, 1), (0, 0), (3, 40)] {
            let recipe = Synthetic::new()
                .spread(spread as u32)
                .error(error as u32)
                .distribution(distribution);
            let tree = recipe.store().unwrap();
            let (mut gaps, mut errors) = (BTreeSet::new(), BTreeSet::new());
            for node in inner_nodes(tree.root()) {
                let values = negated_children(&node);
                let best = *values.iter().max().unwrap();
                gaps.extend(values.iter().map(|value| best - value));
                errors.insert(node.estimate().unwrap() - best);
            }
            assert_eq!(gaps, (0..=spread).collect());
            assert_eq!(errors, (-error..=error).collect());
        }
    }
}

#[test]
fn the_best_child_is_equally_likely_to_be_anywhere() {
    for distribution in DISTRIBUTIONS {
        let tree = Synthetic::new().spread(1_000_000).distribution(distribution).store().unwrap();
        let mut counts = [0.0f64; 5];
        for values in inner_nodes(tree.root()).iter().map(negated_children) {
            counts[(0..5).max_by_key(|&child| values[child]).unwrap()] += 1.0;
        }
        let expected = counts.iter().sum::<f64>() / 5.0;
        let chi_squared: f64 =
            counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
        assert!(chi_squared < 18.47, "{counts:?} is past the 0.1% point");
    }
}

#[test]
fn the_computed_form_is_the_stored_tree() {
    fn compare(stored: TreeNode<'_, i32>, computed: SyntheticNode) {
        assert_eq!(
            (stored.estimate(), stored.depth()),
            (Some(computed.estimate()), computed.depth())
        );
        assert_eq!(legal_moves(&stored), legal_moves(&computed));
        for (number, child) in (1..).zip(stored.children()) {
            assert_eq!(child.parent().unwrap().key(), stored.key());
            compare(child, after(&computed, &[number]));
        }
    }
    for distribution in DISTRIBUTIONS {
        let recipe = Synthetic::new().width(3).depth(5).seed(u64::MAX).distribution(distribution);
        let tree = recipe.store().unwrap();
        compare(tree.root(), recipe.root().unwrap());
        assert!(tree.root().parent().is_none());
        assert_eq!(
            (tree.node_count(), tree.leaf_count(), tree.uniform_width()),
            (364, 243, Some(3))
        );
    }
}

#[test]
fn a_seed_names_the_same_tree_in_every_release() {
    let mut text = String::new();
    for distribution in DISTRIBUTIONS {
        for seed in [0, 1, u64::MAX] {
            let recipe = Synthetic::new().seed(seed).distribution(distribution);
            // The digest of a large tree reaches the rare branches of the distributions.
            let large = recipe.spread(1_000_000).error(1_000_000).store().unwrap().to_string();
            let digest = large
                .bytes()
                .fold(0u64, |sum, byte| sum.wrapping_mul(1_000_003).wrapping_add(byte.into()));
            text += &format!(
                "{distribution:?} {seed} {} {digest:016x}\n",
                recipe.width(3).depth(2).store().unwrap()
            );
        }
    }
    assert_eq!(text, include_str!("../golden/seeds.txt").replace('\r', ""));
}

#[test]
fn a_huge_tree_is_searched_under_a_limit_but_not_stored() {
    let recipe = Synthetic::new().width(36).depth(20);
    let report = searcher_of(Estimates::new())
        .search(&mut recipe.root().unwrap(), &Limits::new().nodes(50_000))
        .unwrap();
    assert_eq!((report.stop, report.stats.nodes), (Stop::Nodes, 50_000));
    let refusal = recipe.store().unwrap_err().to_string();
    assert!(
        refusal.contains(&format!("{} nodes", (36u128.pow(21) - 1) / 35))
            && refusal.contains("100000000"),
        "{refusal}"
    );
    assert!(recipe.depth(1000).store().unwrap_err().to_string().contains("about 10^1556"));
}

#[test]
fn pv_ordering_gives_the_counts_of_physically_reordering_the_tree() {
    for seed in 0..60 {
        let recipe = Synthetic::new()
            .width(2 + seed as u32 % 4)
            .depth(6)
            .spread([5, 100][seed as usize / 4 % 2])
            .seed(seed);
        let mut tree = recipe.store().unwrap();
        let mut searcher = searcher_of(Estimates::new()).ordered(PvFirst::new());
        let report = searcher.search(&mut recipe.root().unwrap(), &Limits::new()).unwrap();
        assert_eq!(report.iterations.len(), 6);
        for iteration in report.iterations {
            let plain = || searcher_of(Estimates::new()).settings(textbook());
            let physical = plain()
                .observe(&mut tree.root(), &depth(iteration.depth), &mut RecordPv::new())
                .unwrap();
            assert_eq!(
                (&physical.stats, physical.value),
                (&iteration.stats, Some(iteration.best().value))
            );
            assert_eq!(tree.root().pv(), Some((physical.pv.clone(), Bound::Exact)));
            assert!(tree.promote(&physical.pv));
            assert_eq!(tree.root().pv(), Some((vec![1; physical.pv.len()], Bound::Exact)));
        }
        assert!(
            inner_nodes(tree.root()).iter().all(|node| node.children().all(|child| child
                .parent()
                .unwrap()
                .key()
                == node.key()))
        );
    }
}

#[test]
fn promoting_a_line_that_the_tree_lacks_changes_nothing() {
    let mut tree = tree("[[1,2],[3,4]]");
    assert!(!tree.promote(&[2, 3]) && !tree.promote(&[0]));
    assert_eq!(tree.to_string(), "[[1,2],[3,4]]");
}
