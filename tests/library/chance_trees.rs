//! Chance nodes in tree text: reading, writing, searching and drawing them.

use plyward::games::tree::{Estimates, Scores, TextFormat, Tree};
#[cfg(feature = "draw")]
use plyward::lab::draw::Drawing;
#[cfg(feature = "draw")]
use plyward::observe::Trace;
use plyward::{ChancePruning, Expectimax, Limits, MAX_PLY, Player, Position, Report, Value};

use crate::dice::{Fraction, Node, graph, reference};
use crate::expectimax::PRUNINGS;

fn search(text: &str, pruning: ChancePruning) -> Report<u32, f64> {
    let tree: Tree<f64> = text.parse().unwrap();
    let mut engine =
        Expectimax::new(Estimates::new(), -400.0..=400.0).pruning(pruning).deepening(false);
    engine.search(&mut tree.root(), &Limits::new()).unwrap()
}

#[test]
fn the_size_of_a_score_matters_and_not_only_its_rank() {
    for (text, value, mv) in [
        ("[?[0.9@[2,2],0.1@[3,3]],?[0.9@[1,1],0.1@[4,4]]]", Fraction(21, 10), Some(1)),
        ("[?[0.9@[20,20],0.1@[30,30]],?[0.9@[1,1],0.1@[400,400]]]", Fraction(409, 10), Some(2)),
        // A roll uses up no turn, so the innermost nodes are MIN's, and then MAX's.
        ("[?[[1,2],[3,4]]]", Fraction(2, 1), Some(1)),
        ("?[[1,2],?[[3,4],8]]", Fraction(4, 1), None),
        ("?[0@400, 1@7]", Fraction(7, 1), None),
    ] {
        for report in PRUNINGS.map(|pruning| search(text, pruning)) {
            value.assert_is(report.value, text);
            assert!(report.proven && report.best_move == mv, "{text}");
        }
    }
}

/// The graph unfolded into a tree. A node with one child stands in wherever the turn must change.
fn text_of(nodes: &[Node], index: usize, turn: Player) -> String {
    let node = &nodes[index];
    let total: u32 = node.children.iter().map(|child| child.1).sum();
    let list = |item: &dyn Fn(&(usize, u32)) -> String| {
        node.children.iter().map(item).collect::<Vec<_>>().join(",")
    };
    match node {
        _ if node.children.is_empty() => node.score.to_string(),
        _ if node.is_chance => format!(
            "?[{}]",
            list(&|&(child, weight)| format!("{weight}/{total}@{}", text_of(nodes, child, turn)))
        ),
        _ if node.turn != turn => format!("[{}]", text_of(nodes, index, turn.other())),
        _ => format!("[{}]", list(&|&(child, _)| text_of(nodes, child, turn.other()))),
    }
}

#[test]
fn random_trees_have_the_exact_value_and_are_written_back_as_they_were_read() {
    for seed in 0..150 {
        let nodes = graph(seed, false);
        let (text, value) = (text_of(&nodes, 0, Player::First), reference(&nodes, 0, 99));
        PRUNINGS.iter().for_each(|&pruning| value.assert_is(search(&text, pruning).value, &text));
        let (tree, by_mover) =
            (text.parse::<Tree<f64>>().unwrap(), TextFormat::new().scores(Scores::Mover));
        let again: Tree<f64> = by_mover.read(&by_mover.display(&tree).to_string()).unwrap();
        assert_eq!(again.to_string(), tree.to_string());
        assert_eq!(
            search(&again.to_string(), ChancePruning::None).value,
            search(&text, ChancePruning::None).value
        );
    }
}

#[test]
fn probabilities_may_be_spelt_in_several_ways() {
    for (text, written) in [
        ("?(3 9)", "?[3,9]"),
        ("? [ 25% @ 3 ; 3/4@ {1,2} ]", "?[0.25@3,0.75@[1,2]]"),
        ("R=5:?[1/3@A=2:?[1,2], B=2/3@-4]", "R=5:?[1/3@A=2:?[1,2],2/3@B=-4]"),
        ("Which is best?\n?[\n.5@\"a@b\"=1\n5e-1@2,\n]", "?[0.5@\"a@b\"=1,0.5@2]"),
        ("?[1@[a@b=1]]", "?[1@[a@b=1]]"),
        // Labels that look like the new marks mean what they always did.
        ("[?=1,1/4@x=2,why?=[3],\"?\"=[4]]", "[?=1,1/4@x=2,why?=[3],?=[4]]"),
    ] {
        let tree: Tree<f64> = text.parse().unwrap();
        assert_eq!(tree.to_string(), written);
        assert_eq!(written.parse::<Tree<f64>>().unwrap().to_string(), written);
        assert_eq!(tree.has_chance(), !text.starts_with('['));
    }
    let mut tree: Tree<f64> = "[?[0.1@1,0.2@[2],0.7@3]]".parse().unwrap();
    assert!(tree.promote(&[1, 2]));
    assert_eq!(tree.to_string(), "[?[0.2@[2],0.1@1,0.7@3]]");
    let inner = tree.root().child(1).unwrap().child(1).unwrap();
    assert_eq!([inner.turn(), inner.parent().unwrap().turn()], [Player::Second; 2]);
}

#[test]
fn bad_rolls_are_refused_with_their_place() {
    for (text, column, reason) in [
        ("[1,?[0.5@1,0.4@2]]", 5, "add up to 0.9"),
        ("?[0.5@1,2]", 2, "to 1 of its 2 outcomes"),
        ("?[1.5@1,-0.5@2]", 3, "\"1.5\" is not a probability"),
        ("?[-0.5@1,1.5@2]", 3, "\"-0.5\" is not a probability"),
        ("?[0/0@1]", 3, "not a probability"),
        ("?[@1]", 3, "not a probability"),
        ("?[0,5@1,0,5@2]", 5, "\"5\" is not a probability"),
        ("?[0.5@0.5@1]", 7, "a chance node is written"),
        ("?[1@]", 5, "expected a number"),
        ("[0.5@1,0.5@2]", 2, "a chance node is written"),
        ("[1,?]", 4, "a chance node is written"),
        ("?[]", 2, "empty"),
    ] {
        let error = text.parse::<Tree<f64>>().unwrap_err();
        assert!(error.column() == column && error.to_string().contains(reason), "{text}: {error}");
    }
    assert!("?[1,2]".parse::<Tree<i32>>().unwrap_err().to_string().contains("f64"));
    assert!(TextFormat::new().width(2).read::<f64>("?[1,2]").is_err());
}

#[test]
fn the_deepest_and_the_widest_rolls_are_searched() {
    let plies = usize::from(MAX_PLY);
    let deep = format!("[1,{}7{}]", "?[7,".repeat(plies - 1), "]".repeat(plies - 1));
    let wide = format!("[1,?[{}]]", "0,6,".repeat(25_000));
    assert_eq!(search(&deep, ChancePruning::Star2).value, Some(Value::Score(7.0)));
    assert_eq!(search(&wide, ChancePruning::Star2).best_move, Some(2));
}

#[test]
fn the_widest_utilities_overflow_nothing() {
    let tree: Tree<f64> = "[?[[1,2],[3,4]],?[[9,0],[5,6]],?[[1,1],[1,1],[2,2]]]".parse().unwrap();
    for pruning in PRUNINGS {
        let engine = Expectimax::new(Estimates::new(), f64::MIN..=f64::MAX).pruning(pruning);
        let report = engine.deepening(false).search(&mut tree.root(), &Limits::new()).unwrap();
        assert_eq!(report.value, Some(Value::Score(2.5)));
    }
}

#[cfg(feature = "draw")]
fn drawing(pruning: ChancePruning) -> Drawing {
    let tree: Tree<f64> =
        "[?[[6,8],[7,9]],?[1/3@[1,9],2/3@[9,8]],?[3/4@[2,9],1/4@[9,9]]]".parse().unwrap();
    let mut engine =
        Expectimax::new(Estimates::new(), 0.0..=10.0).pruning(pruning).deepening(false);
    let mut trace = Trace::new(100);
    let report = engine.observe(&mut tree.root(), &Limits::new(), &mut trace).unwrap();
    assert_eq!(trace.nodes_entered(), report.stats.nodes);
    Drawing::new(&trace, &report.pv, &tree.root())
}

#[cfg(feature = "draw")]
#[test]
fn a_trace_shows_rolls_with_their_odds_and_their_cutoffs() {
    let star1 = drawing(ChancePruning::Star1);
    // The third roll needs 16/3 from its first outcome, to reach 6.5 with a 10 from the other.
    let third = "└─ 3 CHANCE α=6.5 β=+∞ ≤ 4\n   ├─ 1 (0.75) MIN α=5.33333 β=+∞ ≤ 2\n   │  ├─ 1 = 2\n   │  └─ 2 pruned\n   └─ 2 (0.25) pruned\n";
    assert!(
        star1.text().contains(third) && star1.text().contains("1 (1/3) MIN"),
        "{}",
        star1.text()
    );
    assert_eq!(star1.svg().matches("<circle").count(), 3);
    assert_eq!(star1.dot().matches("shape=circle").count(), 3);
    assert!(drawing(ChancePruning::Star2).text().contains("≤ 1 (probe)"));
}
