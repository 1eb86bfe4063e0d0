//! Monte Carlo search as one of a game's engines. It is compiled once for all its evaluators.

use std::marker::PhantomData;
use std::sync::Arc;

use super::kernel::{BoxedEngine, Kernel, MakeOrderer, OnlyPlaying, Rules, Searched};
use super::recipe::{Playouts, Recipe};
use crate::order::Unordered;
use crate::{Engine, Error, Limits, Line, Mcts, Position, Report, Score, Value};

/// A game's engines share its type of score, which may be an integer. So a mean result travels
/// through the command in thousandths.
pub const PARTS_OF_A_WIN: f64 = 1000.0;

pub fn engine<P: Rules, S: Score>(
    kernel: &Arc<dyn Kernel<P, S>>,
    key: Option<fn(&P) -> u64>,
    recipe: &Recipe,
    orderer: MakeOrderer<P>,
) -> Result<BoxedEngine<P, S>, Error> {
    let mut engine =
        Mcts::new().seed(recipe.seed).memory(recipe.table_bytes).threads(recipe.threads);
    if let Some(Playouts { use_evaluator, exploration, plies }) = recipe.playouts {
        engine = exploration.into_iter().fold(engine, Mcts::exploration);
        engine = plies.into_iter().fold(engine, Mcts::playout_plies);
        if use_evaluator {
            let kernel = kernel.clone();
            engine = engine.evaluator(move || kernel.evaluator());
        }
    }
    if !recipe.order.0.is_empty() {
        // What can be made now can be made again.
        orderer()?;
        engine = engine.orderer(move || orderer().unwrap_or_else(|_| Box::new(Unordered::new())));
    }
    Ok(Box::new(OnlyPlaying(InParts(engine.keep_tree_by(key), PhantomData))))
}

struct InParts<P: Position, S>(Mcts<P>, PhantomData<S>);

impl<P: Position, S: Score> Engine<P> for InParts<P, S> {
    type Score = S;

    fn search(&mut self, position: &mut P, limits: &Limits) -> Searched<P, S> {
        self.0.search(position, limits).map(in_parts)
    }

    fn clear(&mut self) {
        self.0.clear();
    }

    fn trial_start(&mut self, trial: u64) {
        self.0.trial_start(trial);
    }
}

fn in_parts<M, S: Score>(report: Report<M, f64>) -> Report<M, S> {
    let parts = |value: Value<f64>| {
        value.map(|mean| S::from((mean * PARTS_OF_A_WIN).round() + 0.0).unwrap_or(S::zero()))
    };
    let Report {
        best_move,
        value,
        bound,
        pv,
        depth,
        proven,
        stop,
        lines,
        visits,
        stats,
        elapsed,
        ..
    } = report;
    let line = |Line { value, bound, pv }| Line { value: parts(value), bound, pv };
    let (value, lines, iterations) =
        (value.map(parts), lines.into_iter().map(line).collect(), Vec::new());
    Report {
        best_move,
        value,
        bound,
        pv,
        depth,
        proven,
        stop,
        lines,
        iterations,
        visits,
        stats,
        elapsed,
    }
}
