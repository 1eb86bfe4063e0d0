//! The main experiment through the library.
//!
//! Run `cargo run --release --example experiment`. With PV reordering, all seven iterations together
//! need fewer evaluations than one plain search.

use plyward::games::tree::{Estimates, Synthetic};
use plyward::lab::{experiment, theory};

fn main() -> Result<(), plyward::Error> {
    let tree = Synthetic::new().width(5).depth(7).seed(1).store()?;
    let result = experiment(&mut tree.root(), Estimates::new(), tree.height())?;

    for iteration in &result.deepening_pv.iterations {
        let (depth, best) = (iteration.depth, iteration.best());
        println!(
            "depth {depth}: value {:>3}, {:>4} evaluations, {:?}",
            best.value, iteration.stats.evaluations, best.pv
        );
    }
    println!("Knuth's minimum:      {}", theory::minimal(5, 7).unwrap_or_default());
    println!("plain alpha-beta:     {}", result.alphabeta.stats.evaluations);
    println!("deepening:            {}", result.deepening.stats.evaluations);
    println!("deepening with PV:    {}", result.deepening_pv.stats.evaluations);
    Ok(())
}
