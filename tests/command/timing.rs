//! The times of searches that are far shorter than a tick of the system's timer.

use std::collections::BTreeSet;

use crate::support::*;

#[test]
fn each_short_search_of_a_comparison_has_a_time_of_its_own() {
    let line = "compare kalah --order none --order game --depth 2 --trials 20 --table 1 --rows -";
    let rows = run(line).ok().records();
    let times = Vec::from_iter(rows.iter().map(|row| row["seconds"].as_f64().unwrap()));
    let distinct = BTreeSet::from_iter(times.iter().map(|time| time.to_bits()));
    assert!(times.iter().all(|&time| time > 0.0) && distinct.len() > 10, "{times:?}");
}

#[test]
fn tuning_on_short_searches_gives_a_time_ratio() {
    let line = "tune tictactoe --order auto --depth 1 --table 1 --steps 2 --out w --format json";
    let result = Folder::new().run(line).ok().records().remove(0);
    assert!(result["time_ratio_low"].as_f64() > Some(0.0), "{result}");
}
