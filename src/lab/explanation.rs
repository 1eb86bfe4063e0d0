//! The breakdowns of a summary in columns, and the reason for each difference in a sentence.

use super::blocks::{Block, table, with_key};
use super::breakdown::{Breakdown, Cause, NODE_TYPES, Part};
use super::summary::{Standing, Summary};

/// One of the three kinds of cost.
pub(super) type Kind = (&'static str, fn(&Part) -> f64);

pub(super) const KINDS: [Kind; 3] = [
    ("wasted", |part| part.wasted),
    ("proof", |part| part.proof),
    ("ordering", |part| part.ordering),
];

const MEANINGS: [(&str, &str); 3] = [
    (
        "× best case",
        "Wasted and proof together, over the best case. It is 1 where the right move always came first.",
    ),
    (
        "passes",
        "The searches of the root: one for each depth, and more where a depth is searched again with another window.",
    ),
    (
        "proof",
        "The evaluations that are not wasted. It is split by node type below: a PV node is on the line of best play, at a cut node one move was good enough, and at an all node none was.",
    ),
];

const KEY: [&str; 3] = [
    "Wasted, proof and ordering add up to the cost. Wasted is the work below moves tried before the right one, counted at the highest node where that happened.",
    "Proof is the rest of the search, counted at the node where each of its lines branches off.",
    "The best case is what the same right moves would need if each came first, and a refutation is the best case of one cut node.",
];

/// The contenders that are explained.
pub(super) fn explained(summary: &Summary) -> Vec<(&Standing, &Breakdown)> {
    summary.standings.iter().filter_map(|it| Some((it, it.breakdown.as_ref()?))).collect()
}

pub(super) fn blocks(summary: &Summary) -> Vec<Block> {
    let explained = explained(summary);
    if explained.is_empty() {
        return Vec::new();
    }
    let mut blocks = vec![Block::Heading("Where the work goes".into())];
    blocks.extend(with_key(totals(&explained), &MEANINGS));
    blocks.extend(explained.iter().map(|(standing, breakdown)| by_depth(standing, breakdown)));
    blocks.push(Block::Sentences(KEY.map(String::from).to_vec()));
    // The answer gives the reason for the lead.
    let lead = summary.conclusions[0]
        .lead
        .map(|gap| [gap.better.min(gap.worse), gap.better.max(gap.worse)]);
    let others =
        summary.standings.iter().enumerate().filter(|&(place, _)| lead != Some([0, place]));
    let reasons =
        Vec::from_iter(others.filter_map(|(_, it)| reason(it, &summary.standings[0], it.cause?)));
    if !reasons.is_empty() {
        blocks.extend([Block::Heading("Why they differ".into()), Block::Sentences(reasons)]);
    }
    blocks
}

fn mean(count: f64) -> Option<String> {
    Some(format!("{count:.1}"))
}

fn totals(explained: &[(&Standing, &Breakdown)]) -> Vec<Vec<String>> {
    let column = |heading: &str, cell: &dyn Fn(&Standing, &Breakdown) -> Option<String>| {
        (heading.to_string(), explained.iter().map(|(it, breakdown)| cell(it, breakdown)).collect())
    };
    let mut columns = vec![
        column("contender", &|it, _| Some(it.name.clone())),
        column("cost", &|it, _| mean(it.cost)),
    ];
    columns.extend(KINDS.map(|(kind, count)| column(kind, &|_, it| mean(it.sum(count)))));
    columns.push(column("best case", &|_, it| mean(it.best_case)));
    columns.push(column("× best case", &|_, it| {
        (it.best_case > 0.0).then(|| format!("{:.2}", it.over_best_case()))
    }));
    columns.push(column("passes", &|_, it| mean(it.passes)));
    table(columns)
}

fn by_depth(standing: &Standing, breakdown: &Breakdown) -> Block {
    let column = |heading: String, cell: &dyn Fn(u16) -> Option<String>, total: Option<String>| {
        (heading, breakdown.depths().map(cell).chain([total]).collect())
    };
    let mut columns =
        vec![column("plies left".into(), &|depth| Some(depth.to_string()), Some("total".into()))];
    for (kind, count) in KINDS {
        for (bound, node_type) in NODE_TYPES {
            let total = breakdown.sum(|part| if part.bound == bound { count(part) } else { 0.0 });
            let cell = |depth| mean(count(&breakdown.part(depth, bound)));
            if total > 0.0 {
                columns.push(column(format!("{kind} {node_type}"), &cell, mean(total)));
            }
        }
    }
    let refutation = |depth| breakdown.refutation(depth).map(|size| format!("{size:.2}"));
    columns.push(column("refutation".into(), &refutation, None));
    Block::Detail(format!("{}, by plies left and node type", standing.name), table(columns))
}

fn plies_left(depth: u16) -> String {
    match depth {
        0 => "in quiescence search".into(),
        1 => "with 1 ply left".into(),
        _ => format!("with {depth} plies left"),
    }
}

/// Why one explained contender costs more or less than another. Every figure stands in one of the tables.
pub(crate) fn reason(standing: &Standing, other: &Standing, cause: Cause) -> Option<String> {
    let (own, theirs) = standing.breakdown.as_ref().zip(other.breakdown.as_ref())?;
    let word = |more, less| if standing.cost > other.cost { more } else { less };
    let because = match cause {
        Cause::Waste => format!(
            "{} of its work goes to moves tried before the right one: it needs {:.2} times its best case, against {:.2}",
            word("more", "less"),
            own.over_best_case(),
            theirs.over_best_case(),
        ),
        Cause::Ordering => format!(
            "{} of its work is its orderer's own evaluations: {:.1} of {:.1}, against {:.1} of {:.1}",
            word("more", "less"),
            standing.ordering_evaluations,
            standing.cost,
            other.ordering_evaluations,
            other.cost,
        ),
        Cause::Proofs => {
            let mut because = format!(
                "its best case is {}: with every right move first, it would need {:.1} evaluations against {:.1}",
                word("larger", "smaller"),
                own.best_case,
                theirs.best_case
            );
            // Each pass adds to the best case, however small its refutations are.
            if (own.passes / theirs.passes).ln() / (own.best_case / theirs.best_case).ln() >= 0.5 {
                because += &format!(
                    ". Its passes over the root number {:.1} against {:.1}",
                    own.passes, theirs.passes
                );
            }
            if let Some(depth) = gap_opens(own, theirs) {
                let [own, theirs] = [own, theirs].map(|it| it.refutation(depth).unwrap_or(0.0));
                let (size, place) = (word("larger", "smaller"), plies_left(depth));
                because += &format!(
                    ". Its refutations are {size}: {place}, one takes {own:.2} against {theirs:.2}"
                );
            }
            because
        }
    };
    Some(format!(
        "{} costs {} than {} mainly because {because}.",
        standing.name,
        word("more", "less"),
        other.name
    ))
}

/// The least depth at which refutations show half of the difference between the best cases.
fn gap_opens(own: &Breakdown, theirs: &Breakdown) -> Option<u16> {
    let whole = (own.best_case / theirs.best_case).ln();
    own.depths().rev().find(|&depth| {
        let sizes = own.refutation(depth).zip(theirs.refutation(depth));
        sizes.is_some_and(|(own, theirs)| (own / theirs).ln() / whole >= 0.5)
    })
}
