//! The standard tree models, and the average case.

use std::fmt::Write;

use plyward::games::tree::*;
use plyward::lab::theory;
use plyward::*;

use crate::support::*;

const MODELS: [Model; 3] = [Model::Independent, Model::Ordered, Model::PGame];

fn value(node: TreeNode<'_, i32>) -> i32 {
    node.children().map(|child| -value(child)).max().unwrap_or(node.estimate().unwrap())
}

fn textbook_search(recipe: Synthetic) -> Report<u32, i32> {
    let mut searcher = searcher_of(Estimates::new()).settings(textbook());
    searcher.search(&mut recipe.root().unwrap(), &Limits::new()).unwrap()
}

#[test]
fn a_seed_names_the_same_tree_of_each_model_in_every_release() {
    let mut text = String::new();
    for (model, seed) in MODELS.into_iter().flat_map(|it| [0, 1, u64::MAX].map(|seed| (it, seed))) {
        let recipe = Synthetic::new().model(model).seed(seed);
        // The root of this one has more leaves than a P-game's estimate counts.
        let large = recipe.width(9).depth(4).store().unwrap().to_string();
        let digest =
            large.bytes().fold(0u64, |sum, byte| sum.wrapping_mul(1_000_003) ^ u64::from(byte));
        let small = recipe.width(2).depth(2).store().unwrap();
        writeln!(text, "{model:?} {seed} {small} {digest:016x}").unwrap();
    }
    assert_eq!(text, include_str!("../golden/model-seeds.txt").replace('\r', ""), "{text}");
}

#[test]
fn every_model_is_the_same_stored_and_computed_and_can_be_huge() {
    for model in MODELS {
        let recipe = Synthetic::new().model(model).width(3).depth(5);
        let tree = recipe.store().unwrap();
        let mut nodes = vec![(tree.root(), recipe.root().unwrap())];
        while let Some((stored, computed)) = nodes.pop() {
            assert_eq!(
                (stored.estimate(), stored.outcome()),
                (Some(computed.estimate()), computed.outcome())
            );
            nodes.extend(
                (1..).zip(stored.children()).map(|(mv, child)| (child, after(&computed, &[mv]))),
            );
        }
        let mut huge = recipe.width(100).depth(1000).root().unwrap();
        let report =
            searcher_of(Estimates::new()).search(&mut huge, &Limits::new().nodes(150)).unwrap();
        assert_eq!((report.stop, report.depth), (Stop::Nodes, 1));
    }
}

#[test]
fn independent_leaves_give_the_known_means() {
    for (width, depth, known, digits, trees) in [
        (2, 2, 11.0 / 3.0, 1e-7, 20_000),
        (2, 3, 719.0 / 105.0, 1e-7, 20_000),
        (3, 2, 521.0 / 70.0, 1e-7, 20_000),
        (5, 5, 807.6, 0.05, 1000),
    ] {
        assert!(
            (theory::average(width, depth).unwrap() - known).abs() < digits,
            "{width}, {depth}"
        );
        let recipe = Synthetic::new().model(Model::Independent).width(width).depth(depth);
        let counts: Vec<f64> = (0..trees)
            .map(|seed| textbook_search(recipe.seed(seed)).stats.evaluations as f64)
            .collect();
        let mean = counts.iter().sum::<f64>() / trees as f64;
        let error =
            counts.iter().map(|count| (count - mean).powi(2)).sum::<f64>().sqrt() / trees as f64;
        assert!((mean - known).abs() < 3.0 * error, "{width}, {depth}: {mean} ± {error}");
    }
}

#[test]
fn the_average_grows_towards_pearls_branching_factor() {
    assert!((theory::average_branching(2) - (1.0 + 5f64.sqrt()) / 2.0).abs() < 1e-12);
    for (width, depths) in [(2, [4, 20, 120]), (5, [4, 12, 50]), (36, [4, 10, 24])] {
        let average = |depth| theory::average(width, depth).unwrap();
        let excess = depths.map(|at| {
            (average(at) / average(at - 2)).sqrt() / theory::average_branching(width) - 1.0
        });
        assert!(
            excess[0] > excess[1] && excess[1] > excess[2] && excess[2].abs() < 1e-3,
            "{excess:?}"
        );
    }
    assert_eq!((theory::average(1, 1000), theory::average(2, 128)), (Some(1.0), None));
    let widest = theory::average(u32::MAX, 1).unwrap();
    assert!((widest / f64::from(u32::MAX) - 1.0).abs() < 1e-7);
}

#[test]
fn in_ordered_trees_the_best_move_is_first_at_70_and_in_the_first_quarter_at_90_percent() {
    let tree = Synthetic::new().model(Model::Ordered).width(20).depth(4).store().unwrap();
    let (mut nodes, mut places) = (vec![tree.root()], Vec::new());
    while let Some(node) = nodes.pop() {
        assert!((node.estimate().unwrap() - value(node)).abs() <= 25);
        let best: Vec<_> =
            node.children().enumerate().filter(|it| -value(it.1) == value(node)).collect();
        assert_eq!(best.len(), 1);
        places.push(best[0].0);
        nodes.extend(node.children().filter(|child| child.outcome().is_none()));
    }
    for (first, share) in [(1, 0.7), (5, 0.9)] {
        let found =
            places.iter().filter(|&&place| place < first).count() as f64 / places.len() as f64;
        assert!((found - share).abs() < 0.02, "{found} among the first {first}");
    }
    assert!(
        places.contains(&19) && Synthetic::new().model(Model::Ordered).spread(0).root().is_err()
    );
}

#[test]
fn a_p_game_is_open_at_any_depth_and_its_estimates_count_leaves() {
    let recipe = Synthetic::new().model(Model::PGame).width(2);
    for depth in [1, 2, 9] {
        let is_won = |&seed: &u64| {
            textbook_search(recipe.depth(depth).seed(seed)).value == Some(Value::Score(1))
        };
        let share = (0..4000).filter(is_won).count() as f64 / 4000.0;
        assert!((share - 0.618).abs() < 0.025, "{share} at depth {depth}");
    }
    let tree = recipe.depth(8).store().unwrap();
    let mut nodes = vec![tree.root()];
    while let Some(node) = nodes.pop() {
        let below = node.children().map(|child| -child.estimate().unwrap()).reduce(|a, b| a + b);
        assert!(
            below.map_or(node.estimate().unwrap().abs() == 1, |sum| node.estimate() == Some(sum))
        );
        nodes.extend(node.children());
    }
}

#[test]
fn several_trees_each_start_on_a_line_of_their_own() {
    let read = |format: TextFormat, text: &str| {
        let trees = format.read_many::<i32>(text).map_err(|error| error.to_string())?;
        Ok::<_, String>(trees.iter().map(Tree::to_string).collect::<Vec<_>>().join(" "))
    };
    let nested = TextFormat::new();
    assert_eq!(
        read(nested, "My trees\n[1,\n [2,3]] # one\r\n\nA=5:[4]\n").unwrap(),
        "[1,[2,3]] A=5:[4]"
    );
    assert_eq!(read(nested.width(2), "[1 2]\n[3 4 5 6]").unwrap(), "[1,2] [[3,4],[5,6]]");
    assert_eq!(read(nested.width(2), "1 2\n3 4").unwrap(), "[[1,2],[3,4]]");
    for (text, cause) in [
        ("[1,2] [3,4]", "a second tree"),
        ("[1,2],\n[3,4]", "a second tree"),
        ("[1,2]\n3", "needs its brackets"),
        ("[1,2]\n[3,x]", "line 2, column 4"),
    ] {
        assert!(read(nested, text).unwrap_err().contains(cause), "{text}");
    }
}
