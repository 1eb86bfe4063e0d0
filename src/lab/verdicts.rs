//! A summary in sentences.

use super::ratio::{Ratio, Verdict};
use super::summary::{MinimalSample, Standing, Summary};

/// Time and the counts must differ by this factor to be worth a remark.
const CLEAR_GAP: f64 = 1.1;

/// One for each verdict, then what the reader must know to trust them.
pub(super) fn sentences(summary: &Summary) -> Vec<String> {
    let Some((first, others)) = summary.standings.split_first() else { return Vec::new() };
    let whole_verdict =
        |it: &Standing| verdict(it, first) + &dissent(it, first).unwrap_or_default();
    let mut sentences: Vec<String> = others.iter().map(whole_verdict).collect();
    for standing in &summary.standings {
        let name = &standing.name;
        if standing.used_oracle {
            sentences.push(format!("{name} is a yardstick: its own work of finding true values is left out of the counts."));
        }
        if standing.may_differ && !standing.interrupted {
            let (differences, trials) = (standing.differences, summary.trials);
            let seen = format!(
                " Its value differed from that of {} in {differences} of {trials} trials. Only a match can tell which plays better.",
                first.name
            );
            let seen = if standing.verdict == Verdict::Baseline { "" } else { &seen };
            sentences
                .push(format!("{name} may change values (by another evaluator, selective search, null moves, or a table that is not equal-depth-only), so it need not agree.{seen}"));
        }
    }
    if first.judged > 0 {
        sentences.push(format!(
            "Best move is how often the move found is truly best, in the {} trials where the choice matters.",
            first.judged
        ));
    }
    if let Some(MinimalSample { trials, factor }) = summary.minimal_sample {
        let error = factor.map_or("far off".into(), |it| format!("off by a factor of {it:.2}"));
        sentences.push(format!(
            "× minimal is estimated from a sample of the minimal tree in {trials} of the {} trials, and may be {error}.",
            summary.trials
        ));
    }
    let positions = match (summary.trials, summary.positions) {
        (1, _) => "1 position".into(),
        (trials, 1) => format!("{trials} searches of 1 position"),
        (trials, positions) if positions == trials => format!("{trials} positions"),
        (trials, positions) => {
            format!("{trials} trials, with intervals over their {positions} different positions")
        }
    };
    let values = match summary.standings.iter().filter(|standing| !standing.may_differ).count() {
        0 | 1 => "",
        all if all == summary.standings.len() => " All contenders found equal values.",
        _ => " The other contenders found equal values.",
    };
    let depth = summary.depth.map_or(String::new(), |depth| {
        format!(", {} depth {depth}", if summary.is_cut_short() { "up to" } else { "at" })
    });
    sentences.push(format!(
        "Cost is all evaluations, ordering included. Means over {positions}{depth}.{values}"
    ));
    sentences
}

/// "12.5% more" or "12.5% less", with `less` as the last word.
pub(super) fn change(ratio: f64, less: &str) -> String {
    format!("{:.1}% {}", 100.0 * (ratio - 1.0).abs(), if ratio < 1.0 { less } else { "more" })
}

fn verdict(standing: &Standing, first: &Standing) -> String {
    let (name, baseline) = (&standing.name, &first.name);
    if standing.interrupted || first.interrupted {
        let (reached, other) = (standing.depth, first.depth);
        return format!(
            "{name}: no verdict, as a limit cut searches short; it reached depth {reached:.2} on average, and {baseline} {other:.2}."
        );
    }
    if (standing.evaluations, standing.ordering_evaluations, standing.nodes)
        == (first.evaluations, first.ordering_evaluations, first.nodes)
    {
        return format!(
            "{name}: no clear difference from {baseline}; the counts are identical. (The table's move needs a table, and PV ordering needs deepening.)"
        );
    }
    let Some(ratio) = standing.total_ratio_to_first else {
        return format!(
            "{name}: no clear difference from {baseline}, as there is too little to go by."
        );
    };
    let ordered = standing.ordering_evaluations + first.ordering_evaluations > 0.0;
    let counting = if ordered { ", ordering evaluations included" } else { "" };
    let change = format!("{} evaluations{counting}", change(ratio.value, "fewer"));
    match standing.verdict {
        Verdict::Better | Verdict::Worse => {
            format!("{name} is {} than {baseline}: {change}.", standing.verdict)
        }
        _ if ratio.interval.is_some() => {
            format!("{name}: no clear difference from {baseline}{counting}.")
        }
        _ => format!(
            "{name}: no verdict, as one position is too little to go by. Against {baseline} it needed {change}."
        ),
    }
}

/// What to add to a verdict that time does not bear out, as where an orderer's work is in no count.
/// It takes two intervals that lie well apart.
fn dissent(standing: &Standing, first: &Standing) -> Option<String> {
    let (cost, time) = standing.total_ratio_to_first.zip(standing.time_ratio_to_first)?;
    let ends = |ratio: Ratio| ratio.interval.unwrap_or((ratio.value, ratio.value));
    let ((cost_low, cost_high), (time_low, time_high)) = (ends(cost), time.cautious().interval?);
    let is_apart = time_low > CLEAR_GAP * cost_high || cost_low > CLEAR_GAP * time_high;
    let is_fair = [standing, first].iter().all(|it| !it.used_oracle && !it.interrupted);
    let by_counts = Ratio { interval: Some((cost_low, cost_high)), ..cost }.verdict();
    if !is_fair || !is_apart || time.time_verdict() == by_counts {
        return None;
    }
    let finding = match time.time_verdict() {
        Verdict::Better => "faster",
        Verdict::Worse => "slower",
        _ if by_counts == Verdict::Better => "not clearly faster",
        _ => "not clearly slower",
    };
    Some(format!(
        " But time disagrees with the counts: it is {finding}, with a time ratio of {time}. The counts leave out work that matters here."
    ))
}
