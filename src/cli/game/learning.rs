//! What a game that describes its board adds: self-play, and a search for the learned evaluator.
//! Only a program that asks for these compiles them.

use std::sync::Arc;

use super::Game;
use super::parts::{Evaluators, Portable, WithKeys};
use crate::learn::{Layout, Learnable, Learned, Learner, Progress};
use crate::{Error, Keyed, Position, Score};

type Own<P, S> = Arc<dyn Evaluators<P, S>>;
type Learn<P, S> = fn(&Learner, &P, &Own<P, S>, &mut dyn FnMut(Progress)) -> Result<Learned, Error>;
type WithLearned<P, S> = fn(&Learned, Own<P, S>, Option<[f64; 2]>) -> Own<P, S>;

pub struct Learning<P: Position, S: Score> {
    pub layout: fn(&P) -> Layout,
    pub cells: fn(&P, &mut [u8]),
    pub phase: fn(&P) -> usize,
    pub features: fn(&P, &mut [f32]),
    pub learn: Learn<P, S>,
    /// Puts learnt estimates into an evaluator of the game's own. With dice, it takes the utilities.
    pub evaluators: WithLearned<P, S>,
}

impl<P, S> Game<P, S>
where
    P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static,
    S: Score,
{
    /// Unlocks the command `learn` and the flag `--learned`, and has `check` test the description.
    ///
    /// ```
    /// let game = plyward::cli::games::othello().learnable();
    /// ```
    pub fn learnable(mut self) -> Self
    where
        P: Learnable + Keyed,
    {
        self.parts.learning = Some(Learning {
            layout: P::layout,
            cells: P::cells,
            phase: P::phase,
            features: P::features,
            learn: |learner, start, own, report| learner.run_with(start, || own.boxed(), report),
            evaluators: with_learned,
        });
        self
    }
}

fn with_learned<P: Portable + Learnable + Keyed, S: Score>(
    learned: &Learned,
    own: Own<P, S>,
    utilities: Option<[f64; 2]>,
) -> Own<P, S> {
    let learned = learned.clone();
    Arc::new(WithKeys(move || {
        let evaluator = learned.unchecked_evaluator(own.boxed());
        match utilities {
            Some([loss, win]) => evaluator.utilities(loss..=win),
            None => evaluator,
        }
    }))
}
