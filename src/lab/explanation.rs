//! The breakdowns of a summary in columns, and the reason for each difference in a sentence.

use super::blocks::{Block, table, with_key};
use super::breakdown::{Breakdown, Cause, NODE_TYPES, Part};
use super::summary::{Standing, Summary};
use super::verdicts::change;

/// One of the three kinds of cost.
pub(super) type Kind = (&'static str, fn(&Part) -> f64);

pub(super) const KINDS: [Kind; 3] = [
    ("wasted", |part| part.wasted),
    ("proof", |part| part.proof),
    ("ordering", |part| part.ordering),
];

/// An effect is named beside the main one if it moves the cost by this share.
const NOTABLE: f64 = 0.05;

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

const KEY: [&str; 4] = [
    "Wasted, proof and ordering add up to the cost. Wasted is the work below moves tried before the right one, put down to the highest node where that happened.",
    "Proof is the rest of the search, put down to the node where each of its lines branches off.",
    "The best case is what the same right moves would need if each came first, and a refutation is the best case of one cut node.",
    "A larger best case makes each wrong move dearer too. So the order itself is judged by × best case: wasted and proof together, over the best case.",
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
    let (first, others) = (&summary.standings[0], &summary.standings[1..]);
    let reasons: Vec<String> = others.iter().filter_map(|it| reason(it, first)).collect();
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

/// Why `standing` costs more or less than `first`, if both are explained. Every figure in it stands
/// in one of the tables.
pub(crate) fn reason(standing: &Standing, first: &Standing) -> Option<String> {
    let (own, theirs) = standing.breakdown.as_ref().zip(first.breakdown.as_ref())?;
    let (name, baseline) = (&standing.name, &first.name);
    if standing.interrupted || first.interrupted {
        return Some(format!(
            "{name} and {baseline} did different jobs, as a limit cut searches short."
        ));
    }
    let effects = own.effects(theirs);
    let effect = |cause, raises| effect(cause, raises, [own, theirs], [standing.cost, first.cost]);
    // The strongest effect that raises the cost, or that lowers it.
    let strongest = |raises: bool| {
        let pulls = effects.map(|(cause, log)| (cause, if raises { log } else { -log }));
        let (cause, pull) = pulls.into_iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        (pull > NOTABLE).then(|| effect(cause, raises))
    };
    let Some(cause) = standing.cause else {
        let reason = match (strongest(false), strongest(true)) {
            (Some(saving), Some(price)) => format!("Two effects cancel: {saving}, but {price}"),
            _ => format!(
                "It wastes {}, and its best case is {}",
                against(own.wasted(), theirs.wasted()),
                against(own.best_case, theirs.best_case)
            ),
        };
        return Some(format!("{name} and {baseline} do not clearly differ in cost. {reason}."));
    };
    let ratio = standing.cost / first.cost;
    let is_costlier = ratio > 1.0;
    let (change, reason) = (change(ratio, "less"), effect(cause, is_costlier));
    let mut sentences =
        vec![format!("{name} costs {change} than {baseline}, mainly because {reason}.")];
    match cause {
        Cause::Waste => sentences.extend(widest_gap(own, theirs, KINDS[0], is_costlier)),
        Cause::Ordering => sentences.extend(widest_gap(own, theirs, KINDS[2], is_costlier)),
        Cause::Proofs => {
            sentences.extend(gap_opens(own, theirs).map(|depth| {
                let [own, theirs] = [own, theirs].map(|it| it.refutation(depth).unwrap_or(0.0));
                let (kind, place) = (if is_costlier { "costlier" } else { "cheaper" }, plies_left(depth));
                format!("It chooses {kind} refutations: {place}, one takes {own:.2} against {theirs:.2}.")
            }));
            // Each pass adds to the best case, however cheap its refutations are.
            if !(0.9..1.1).contains(&(own.passes / theirs.passes)) {
                let passes = against(own.passes, theirs.passes);
                sentences.push(format!("Its passes over the root number {passes}."));
            }
        }
    }
    sentences.extend(strongest(!is_costlier).map(|other| format!("On the other hand, {other}.")));
    Some(sentences.join(" "))
}

fn against(own: f64, theirs: f64) -> String {
    format!("{own:.1} against {theirs:.1}")
}

/// A clause on one cause, which `raises` the cost or lowers it.
fn effect(cause: Cause, raises: bool, [own, theirs]: [&Breakdown; 2], costs: [f64; 2]) -> String {
    let word = |raising, lowering| if raises { raising } else { lowering };
    match cause {
        Cause::Waste => format!(
            "its order leaves it {} its best case (it needs {:.2} times that, against {:.2})",
            word("further from", "nearer to"),
            own.over_best_case(),
            theirs.over_best_case(),
        ),
        Cause::Proofs => format!(
            "its best case is {} (with every right move first, it would need {})",
            word("larger", "smaller"),
            against(own.best_case, theirs.best_case),
        ),
        Cause::Ordering => format!(
            "{} of its cost is its orderer's own evaluations ({:.1} of {:.1}, against {:.1} of {:.1})",
            word("more", "less"),
            own.sum(|part| part.ordering),
            costs[0],
            theirs.sum(|part| part.ordering),
            costs[1],
        ),
    }
}

/// A sentence on the nodes that differ most in the direction of the whole cost.
fn widest_gap(
    own: &Breakdown,
    theirs: &Breakdown,
    (kind, count): Kind,
    is_costlier: bool,
) -> Option<String> {
    let gap = |depth: u16, (bound, node_type)| {
        let [own, theirs] = [own, theirs].map(|of| count(&of.part(depth, bound)));
        let (place, figures) = (plies_left(depth), against(own, theirs));
        let sentence =
            format!("The gap in {kind} work is widest at {node_type} nodes {place}: {figures}.");
        (if is_costlier { own - theirs } else { theirs - own }, sentence)
    };
    let depths = own.depths().chain(theirs.depths());
    let gaps = depths.flat_map(|depth| NODE_TYPES.map(|node_type| gap(depth, node_type)));
    let (width, sentence) = gaps.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (width >= 0.1).then_some(sentence)
}

/// The least depth at which refutations show half of the difference between the best cases.
fn gap_opens(own: &Breakdown, theirs: &Breakdown) -> Option<u16> {
    let whole = (own.best_case / theirs.best_case).ln();
    own.depths().rev().find(|&depth| {
        let sizes = own.refutation(depth).zip(theirs.refutation(depth));
        sizes.is_some_and(|(own, theirs)| (own / theirs).ln() / whole >= 0.5)
    })
}
