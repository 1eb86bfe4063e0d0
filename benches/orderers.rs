//! The orderers on every bundled game, each search from fresh state: `cargo bench --bench orderers`.

use criterion::{Criterion, criterion_group, criterion_main};
use plyward::bench_orderers;
use plyward::cli::games;

fn orderers(criterion: &mut Criterion) {
    bench_orderers!(criterion, games::synthetic(), [7]);
    bench_orderers!(criterion, games::tictactoe(), [9]);
    bench_orderers!(criterion, games::connect4(), [7]);
    bench_orderers!(criterion, games::othello(), [5]);
    bench_orderers!(criterion, games::kalah(), [7]);
    bench_orderers!(criterion, games::chess(), [3]);
    bench_orderers!(criterion, games::checkers(), [6]);
}

criterion_group!(benches, orderers);
criterion_main!(benches);
