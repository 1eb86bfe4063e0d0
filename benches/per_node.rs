//! The time of one node of plain alpha-beta on the same stored trees, beside the `minimax` crate's.
//! One of criterion's iterations is one node.

#[path = "peers/tree_peer.rs"]
mod tree_peer;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_group, criterion_main};
use minimax::Strategy;
use plyward::games::tree::{Estimates, Synthetic, Tree, TreeNode};
use plyward::{Limits, Searcher, Settings};
use tree_peer::{PEER_NODES, TreePeer};

/// Searches tree after tree until `nodes` have been entered, and returns the time of that many.
fn time_of<'a>(
    nodes: u64,
    trees: &'a [Tree<i32>],
    mut search: impl FnMut(TreeNode<'a, i32>) -> u64,
) -> Duration {
    let (start, mut entered) = (Instant::now(), 0);
    while entered < nodes {
        entered += trees.iter().map(|tree| search(tree.root())).sum::<u64>();
    }
    start.elapsed().mul_f64(nodes as f64 / entered as f64)
}

fn per_node(criterion: &mut Criterion) {
    let trees: Vec<_> =
        (1..=20).map(|seed| Synthetic::new().seed(seed).store().expect("the defaults")).collect();
    let mut ours = Searcher::new(Estimates::new()).settings(Settings::new().deepening(false));
    let mut ours =
        |mut root| ours.search(&mut root, &Limits::new()).expect("a sound game").stats.nodes;
    let mut peer = minimax::Negamax::new(TreePeer::default(), 7);
    let mut peer = |root| {
        black_box(peer.choose_move(&root));
        PEER_NODES.take()
    };
    let mut group = criterion.benchmark_group("time per node");
    group.bench_function("plyward", |b| b.iter_custom(|nodes| time_of(nodes, &trees, &mut ours)));
    group.bench_function("minimax", |b| b.iter_custom(|nodes| time_of(nodes, &trees, &mut peer)));
}

criterion_group!(benches, per_node);
criterion_main!(benches);
