//! The main experiment, averaged over some seeded trees.

use plyward::games::tree::{Estimates, Synthetic};
use plyward::lab::{experiment, theory};
use serde_json::{Value, json};

use crate::form::{Fault, Form, blame};

/// The most leaves of all the trees together. At worst that is half a minute.
const MOST_LEAVES: u128 = 2_000_000_000;

/// The mean evaluations of the three methods, in all and for each depth, beside the theory.
pub fn run(form: &Form) -> Result<Value, Fault> {
    let (width, depth) = (form.whole("width", 2..=40)? as u32, form.whole("depth", 1..=20)? as u16);
    let (spread, error) =
        (form.whole("spread", 0..=1_000_000)?, form.whole("error", 0..=1_000_000)?);
    let (seed, trials) = (form.whole("seed", 0..=u64::MAX)?, form.whole("trials", 1..=1000)?);
    let leaves =
        theory::maximal(width, depth).filter(|&leaves| leaves * u128::from(trials) <= MOST_LEAVES);
    let too_many = "these trees have over two billion leaves: lower the depth, the width or the number of trees";
    let leaves = leaves.ok_or_else(|| Fault::new("depth", too_many))?;

    let recipe =
        Synthetic::new().width(width).depth(depth).spread(spread as u32).error(error as u32);
    let (mut totals, mut by_depth, mut pv_wins) = ([0; 3], vec![[0; 2]; depth.into()], 0);
    for trial in 0..trials {
        let mut root = recipe.seed(seed.wrapping_add(trial)).root().map_err(blame("spread"))?;
        let result = experiment(&mut root, Estimates::new(), depth).map_err(blame("depth"))?;
        let reports = [result.alphabeta, result.deepening, result.deepening_pv];
        pv_wins += u64::from(reports[2].stats.evaluations < reports[0].stats.evaluations);
        totals
            .iter_mut()
            .zip(&reports)
            .for_each(|(total, report)| *total += report.stats.evaluations);
        for (method, report) in reports[1..].iter().enumerate() {
            for (sums, iteration) in by_depth.iter_mut().zip(&report.iterations) {
                sums[method] += iteration.stats.evaluations;
            }
        }
    }
    let mean = |total: u64| total as f64 / trials as f64;
    let minimal = |depth: u16| theory::minimal(width, depth).map(|leaves| leaves as f64);
    let row = |(depth, sums): (u16, [u64; 2])| {
        json!([depth, minimal(depth), mean(sums[0]), mean(sums[1])])
    };
    Ok(json!({
        "leaves": leaves as f64,
        "minimal": minimal(depth),
        "means": totals.map(mean),
        "pvWins": pv_wins,
        "iterations": (1..).zip(by_depth).map(row).collect::<Vec<_>>(),
    }))
}
