//! The main experiment, averaged over some seeded trees.

use plyward::games::tree::{Estimates, Synthetic};
use plyward::lab::{ExperimentTotals, experiment, theory};
use serde_json::{Value, json};

use crate::form::{Fault, Form, blame};

/// The most leaves of one tree, as for the command, and of all together, which is half a minute at worst.
const MOST_LEAVES: [u128; 2] = [100_000_000, 2_000_000_000];

/// The mean evaluations of the three methods, in all and for each depth, beside the theory.
pub fn run(form: &Form) -> Result<Value, Fault> {
    let (width, depth) = (form.whole("width", 2..=40)? as u32, form.whole("depth", 1..=20)? as u16);
    let (spread, error) =
        (form.whole("spread", 0..=1_000_000)?, form.whole("error", 0..=1_000_000)?);
    let (seed, trials) = (form.whole("seed", 0..=u64::MAX)?, form.whole("trials", 1..=1000)?);
    let too_large = "a tree may have 100 million leaves at most: lower the depth or the width";
    let leaves = theory::maximal(width, depth).filter(|&leaves| leaves <= MOST_LEAVES[0]);
    let leaves = leaves.ok_or_else(|| Fault::new("depth", too_large))?;
    if leaves * u128::from(trials) > MOST_LEAVES[1] {
        let because = "these trees have over two billion leaves together: take fewer";
        return Err(Fault::new("trials", because));
    }

    let recipe =
        Synthetic::new().width(width).depth(depth).spread(spread as u32).error(error as u32);
    let mut totals = ExperimentTotals::new();
    for trial in 0..trials {
        let mut root = recipe.seed(seed.wrapping_add(trial)).root().map_err(blame("spread"))?;
        totals.add(&experiment(&mut root, Estimates::new(), depth).map_err(blame("depth"))?);
    }
    // JavaScript rounds a half the other way than the command does.
    let mean = |mean: f64| format!("{mean:.*}", usize::from(trials > 1));
    let minimal = |depth: u16| theory::minimal(width, depth).map(|least| least.to_string());
    let row = |(depth, [without, with]): (u16, [f64; 2])| {
        json!([depth.to_string(), minimal(depth), mean(without), mean(with)])
    };
    Ok(json!({
        "leaves": leaves as u64,
        "minimal": minimal(depth),
        "means": totals.means().map(mean),
        "pvWins": totals.wins()[2],
        "verdict": totals.verdict(),
        "reason": totals.reason(),
        "iterations": (1..).zip(totals.means_by_depth()).map(row).collect::<Vec<_>>(),
    }))
}
