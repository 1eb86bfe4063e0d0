//! Ours and each peer in one run, ending in a table of ratios. `docs/results.md` explains it.
//!
//! `cargo bench --bench peers -- solve threads` runs only those parts. If `PLYWARD_SUITES` names
//! the folder of public suites, the solvers get its positions, and otherwise generated ones.

mod command;
mod deepening;
mod lean;
mod limits;
mod monte_carlo;
mod ordinary;
mod peer_options;
mod plain;
mod solving;
mod threads;
mod timing;
mod tree_peer;

use timing::Row;

type Part = (&'static str, fn() -> Vec<Row>);

const PARTS: [Part; 11] = [
    ("ordinary", ordinary::search),
    ("ordinary-mcts", ordinary::monte_carlo),
    ("learning", ordinary::learning::rows),
    ("plain", plain::connect_four),
    ("tree", plain::stored_tree),
    ("depth", deepening::rows),
    ("solve", solving::rows),
    ("threads", threads::rows),
    ("mcts", monte_carlo::rows),
    ("overrun", limits::overrun),
    ("scaling", limits::scaling),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, and should not wait for it.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let wanted: Vec<&String> =
        arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    let parts = PARTS
        .iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name));
    let rows: Vec<Row> = parts.flat_map(|(_, run)| run()).collect();
    println!("\n| Work | Figures | Ratio |\n| --- | --- | --- |");
    rows.iter().for_each(|row| println!("{row}"));
}
