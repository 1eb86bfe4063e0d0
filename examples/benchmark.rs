//! A benchmark: criterion times a new orderer beside two built-in ones, in Connect Four at depth 8.
//!
//! Run `cargo run --release --example benchmark`, which takes half a minute. The middle figure of
//! each `time` is that of ten searches. Go by the time, and not by the nodes: a better orderer visits
//! fewer, and often fewer a second. A second run reports what has changed.

use criterion::Criterion;
use plyward::games::connect4::{self, ConnectFour};
use plyward::{bench_orderers, order};

fn orderers(criterion: &mut Criterion) {
    let centrality = |_: &ConnectFour, column: &u8| -i32::from(column.abs_diff(4));
    let game = connect4::game().orderer("centre", move || order::from_fn(centrality));
    bench_orderers!(criterion, game, [8], "--order none --order centre --order history");
}

// In a file under `benches`, `criterion_group!` and `criterion_main!` take the place of this.
fn main() {
    orderers(&mut Criterion::default());
}
