//! Builds one report from the trees of all threads.

use super::tally::{self, Tally, Verdict, ranking};
use super::tree::{Node, ROOT, Tree};
use crate::engine::{Line, Report, Stop, Visits};

/// The report for `trees`. `odds` are the probabilities of the root's outcomes, if it is a roll.
pub(super) fn report<M: Clone + Eq>(
    trees: &[Tree<M>],
    odds: Option<&[f64]>,
    stop: Stop,
) -> Report<M, f64> {
    let moves = trees[0].children(ROOT);
    let (mut tallies, mut sources) = (Vec::new(), Vec::new());
    for (place, Node { mv, .. }) in moves.iter().enumerate() {
        // Each tree has shuffled the moves in its own way.
        let found = trees[1..].iter().filter_map(|tree| {
            Some((tree, tree.nodes[ROOT].children().find(|&node| tree.nodes[node].mv == *mv)?))
        });
        let mut source = (&trees[0], trees[0].nodes[ROOT].children().start + place);
        let mut tally = moves[place].tally();
        for (tree, node) in found {
            let other = tree.nodes[node].tally();
            if tally.proof.is_none() && (other.proof.is_some() || tally.visits == 0) {
                source = (tree, node);
            }
            tally = tally.merged(other);
        }
        tallies.push(tally);
        sources.push(source);
    }

    let places = ranking(&tallies);
    // Nobody chooses the outcome of a roll.
    let best_move = odds.is_none().then(|| moves[places[0]].mv.clone());
    let mut report = Report::unsearched(best_move, stop);
    for &place in &places {
        let (tally, (tree, node)) = (tallies[place], sources[place]);
        let (mv, mean) = (moves[place].mv.clone(), tally.mean + 0.0);
        report.visits.push(Visits { mv, count: tally.visits, mean });
        if tally.visits > 0 {
            let (value, bound) = Verdict { value: tally.mean, proof: tally.proof }.reported();
            report.lines.push(Line { value, bound, pv: line(tree, node) });
        }
    }
    let (best, each) = (tallies[places[0]], &mut tallies.iter().copied());
    let verdict = match odds {
        Some(odds) => (!report.lines.is_empty()).then(|| tally::expectation(each, odds)),
        // An untried move is best only if all that were tried are worse than knowing nothing.
        None if best.visits == 0 => None,
        None => tally::proof_of_choice(each).or(Some(Verdict::estimate(best.mean))),
    };
    if odds.is_some() || verdict.is_none() {
        report.lines.clear();
    }
    let Some(verdict) = verdict else { return report };
    let (value, bound) = verdict.reported();
    (report.value, report.bound, report.proven) = (Some(value), bound, verdict.proof.is_some());
    if let Some(line) = report.lines.first() {
        (report.pv, report.depth) = (line.pv.clone(), line.pv.len() as u16);
    }
    if report.proven {
        report.stop = Stop::Proven;
    }
    report
}

/// A node's move, and the best moves after it as far as they have been visited, or up to a roll.
fn line<M: Clone>(tree: &Tree<M>, mut node: usize) -> Vec<M> {
    let mut line = Vec::new();
    loop {
        line.push(tree.nodes[node].mv.clone());
        let tallies: Vec<Tally> = tree.children(node).iter().map(Node::tally).collect();
        match ranking(&tallies).first() {
            Some(&best) if tallies[best].visits > 0 && !tree.nodes[node].is_chance => {
                node = tree.nodes[node].children().start + best;
            }
            _ => return line,
        }
    }
}
