//! Explanations: the parts of a cost, and the cause of a difference.

use plyward::games::tree::{Estimates, Synthetic, Tree, TreeNode};
use plyward::lab::{Breakdown, Cause, Comparison, Summary, Verdict};
use plyward::order::{Candidates, Perfect, Static, Unordered};
use plyward::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::support::*;

type Node<'a> = TreeNode<'a, i32>;
type Make<'a> = fn() -> Box<dyn MoveOrderer<Node<'a>>>;

fn explain<'a>(trees: &'a [Tree<i32>], contenders: &[(&str, Make<'a>, Settings)]) -> Summary {
    let mut comparison = Comparison::new(depth(trees[0].height())).jobs(1);
    for (name, make, settings) in contenders {
        let build =
            move || Ok(searcher_of(Estimates::new()).ordered(make()).settings(settings.clone()));
        comparison = comparison.explained(*name, build);
    }
    comparison.run(&trees.iter().map(Tree::root).collect::<Vec<_>>()).unwrap()
}

fn breakdown(summary: &Summary, place: usize) -> &Breakdown {
    summary.standings[place].breakdown.as_ref().unwrap()
}

fn value(node: Node<'_>) -> i32 {
    node.children().map(|child| -value(child)).max().unwrap_or_else(|| node.estimate().unwrap())
}

/// A tree whose nodes have from 1 to 6 children.
fn uneven(seed: u64) -> Tree<i32> {
    fn text(generator: &mut Xoshiro256PlusPlus, depth: u16) -> String {
        if depth == 0 {
            return (generator.next_u64() % 1000).to_string();
        }
        let children = (0..=generator.next_u64() % 6).map(|_| text(generator, depth - 1));
        format!("[{}]", children.collect::<Vec<_>>().join(","))
    }
    tree(&text(&mut Xoshiro256PlusPlus::seed_from_u64(seed), 6))
}

/// Both know the best move on the principal variation. Elsewhere the sure one knows which moves
/// refute, and takes the one that leaves most replies. The other just tries those with fewest first.
struct Refuter {
    is_sure: bool,
}

impl<'a> MoveOrderer<Node<'a>> for Refuter {
    fn order(&mut self, moves: &mut Candidates<'_, Node<'a>>) {
        let (alpha, beta) = (moves.node().alpha(), moves.node().beta());
        moves.rank_by(|node, &mv| {
            let child = node.child(mv).unwrap();
            let (worth, replies) = (-value(child), child.children().len() as i32);
            let refutes = beta.is_some_and(|beta| Value::Score(f64::from(worth)) >= beta);
            match self.is_sure {
                _ if alpha.is_none() && beta.is_none() => worth,
                true => 10 * i32::from(refutes) + replies,
                false => 2 * i32::from(refutes) - replies,
            }
        });
    }
}

#[test]
fn an_orderer_that_prefers_sure_but_costly_refutations_is_found_out() {
    let trees: Vec<_> = (0..60).map(uneven).collect();
    let summary = explain(
        &trees,
        &[
            ("cheap", || Box::new(Refuter { is_sure: false }), textbook()),
            ("sure", || Box::new(Refuter { is_sure: true }), textbook()),
        ],
    );
    let (cheap, sure, text) = (&summary.standings[0], &summary.standings[1], summary.to_string());
    assert!(sure.first_move_cutoff_rate() > cheap.first_move_cutoff_rate(), "{text}");
    assert_eq!((sure.verdict, sure.cause), (Verdict::Worse, Some(Cause::Proofs)), "{text}");
    assert!(text.contains("Its refutations are smaller: with 2 plies left"), "{text}");
}

#[test]
fn the_parts_of_a_worked_tree() {
    // The root tries two moves before its best. Below that, 9 comes before 7, and 8 is the proof.
    let trees = [tree("[[3,12],[2,4],[9,7,8],[10,1,5]]")];
    let summary = explain(&trees, &[("none", || Box::new(Unordered::new()), textbook())]);
    let parts =
        breakdown(&summary, 0).parts.iter().map(|it| (it.depth, it.bound, it.wasted, it.proof));
    assert_eq!(
        parts.collect::<Vec<_>>(),
        [(2, Bound::Exact, 3.0, 2.0), (1, Bound::Exact, 1.0, 1.0), (1, Bound::Lower, 1.0, 0.0)]
    );
    assert_eq!(breakdown(&summary, 0).best_case, 6.0);
}

/// Alpha-beta in the order given: the value, the evaluations, and the wasted ones among them.
fn reference(node: Node<'_>, mut alpha: i32, beta: i32) -> (i32, u32, u32) {
    if node.outcome().is_some() {
        return (node.estimate().unwrap(), 1, 0);
    }
    let (mut best, mut all, mut wasted) = (-i32::MAX, 0, 0);
    for child in node.children() {
        let (value, below, wasted_below) = reference(child, -beta, -alpha);
        wasted = wasted_below + if -value > alpha { all } else { wasted };
        (best, alpha, all) = (best.max(-value), alpha.max(-value), all + below);
        if best >= beta {
            break;
        }
    }
    (best, all, wasted)
}

#[test]
fn waste_is_what_a_plain_recursion_finds() {
    for seed in 0..30 {
        let trees = [uneven(seed)];
        let summary = explain(&trees, &[("none", || Box::new(Unordered::new()), textbook())]);
        let (_, all, wasted) = reference(trees[0].root(), -i32::MAX, i32::MAX);
        let found = breakdown(&summary, 0);
        assert_eq!((found.wasted(), found.proof()), (wasted.into(), (all - wasted).into()));
    }
}

#[test]
fn in_uniform_trees_the_best_case_of_a_pass_is_knuths_whatever_the_order() {
    let trees: Vec<_> =
        (0..8).map(|seed| Synthetic::new().depth(5).seed(seed).store().unwrap()).collect();
    let summary = explain(
        &trees,
        &[
            ("perfect", || Box::new(Perfect::new()), textbook()),
            ("none", || Box::new(Unordered::new()), textbook()),
            ("minimax", || Box::new(Unordered::new()), textbook().algorithm(Algorithm::Minimax)),
            ("pvs", || Box::new(Unordered::new()), textbook().algorithm(Algorithm::Pvs)),
            ("static", || Box::new(Static::new()), textbook()),
            ("deepening", || Box::new(Perfect::new()), Settings::new()),
        ],
    );
    let found =
        summary.standings.iter().map(|it| (it.breakdown.as_ref().unwrap().best_case, it.cause));
    let (waste, ordering, proofs) =
        (Some(Cause::Waste), Some(Cause::Ordering), Some(Cause::Proofs));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [
            (149.0, None),
            (149.0, waste),
            (149.0, waste),
            (149.0, waste),
            (149.0, ordering),
            (241.0, proofs)
        ]
    );
    assert_eq!(breakdown(&summary, 0).wasted(), 0.0);
    assert!(
        summary.to_string().contains("Its passes over the root number 5.0 against 1.0."),
        "{summary}"
    );
}
