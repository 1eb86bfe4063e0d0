//! What a game that describes its board adds: self-play, and learned estimates. Only a program that asks for
//! these compiles them.

use std::sync::Arc;

use super::parts::BoxedEvaluator;
use crate::eval::{EndingScale, forward_unscored};
#[cfg(feature = "cli")]
use crate::learn::{Layout, Learner, Progress};
use crate::{Bounds, Error, Evaluator, Outcome, Position, Score, Value};

type Estimate<P, S> = Box<dyn FnMut(&P) -> S + Send>;
/// Makes the estimates for one evaluator, and says what finished games are worth on their scale.
pub type Estimates<P, S> = Arc<dyn Fn() -> (Estimate<P, S>, EndingScale) + Send + Sync>;
type Check<P, S> = fn(&Learned, &P, &mut BoxedEvaluator<P, S>) -> Result<(), Error>;
#[cfg(feature = "cli")]
type Own<'a, P, S> = &'a (dyn Fn() -> BoxedEvaluator<P, S> + Sync);
#[cfg(feature = "cli")]
type Learn<P, S> =
    fn(&Learner, &P, Own<'_, P, S>, &mut dyn FnMut(Progress)) -> Result<Learned, Error>;

/// A game's own evaluator, perhaps with learned estimates. As one type serves both, a game's search is
/// compiled once.
pub struct MaybeLearned<P: Position, E: Evaluator<P>> {
    own: E,
    estimate: Option<Estimate<P, E::Score>>,
    scale: EndingScale,
}

impl<P: Position, E: Evaluator<P>> MaybeLearned<P, E> {
    pub fn new(own: E, estimates: &Option<Estimates<P, E::Score>>) -> Self {
        let (estimate, scale) = estimates.as_ref().map(|make| make()).unzip();
        Self { own, estimate, scale: scale.unwrap_or(EndingScale::Own) }
    }
}

impl<P: Position, E: Evaluator<P>> Evaluator<P> for MaybeLearned<P, E> {
    type Score = E::Score;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn evaluate(&mut self, position: &P) -> E::Score {
        match &mut self.estimate {
            None => self.own.evaluate(position),
            Some(estimate) => estimate(position),
        }
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn terminal(&mut self, position: &P, outcome: Outcome) -> Value<E::Score> {
        self.scale.terminal(&mut self.own, position, outcome)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bounds(&mut self, position: &P) -> Bounds<E::Score> {
        self.scale.bounds(&mut self.own, position)
    }
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bounds_within(&mut self, position: &P, window: Bounds<E::Score>) -> Bounds<E::Score> {
        self.scale.on_this_scale(self.own.bounds_within(position, window))
    }
    forward_unscored!(self => self.own);
}

#[derive(Clone)]
pub struct Learning<P: Position, S: Score> {
    pub phase: fn(&P) -> usize,
    pub check: Check<P, S>,
    /// With dice, it takes the utilities.
    pub estimates: fn(&Learned, Option<[f64; 2]>) -> Estimates<P, S>,
    #[cfg(feature = "cli")]
    pub training: Training<P, S>,
}

/// What only the command needs.
#[cfg(feature = "cli")]
#[derive(Clone)]
pub struct Training<P: Position, S: Score> {
    pub layout: fn(&P) -> Layout,
    pub cells: fn(&P, &mut [u8]),
    pub features: fn(&P, &mut [f32]),
    pub learn: Learn<P, S>,
}

pub use implementation::Learned;

#[cfg(feature = "learn")]
mod implementation {
    use super::super::options::{Options, Stored};
    use super::*;
    use crate::learn::Learnable;
    pub use crate::learn::Learned;
    use crate::{Engine, Game, Keyed};

    impl<P, S> Game<P, S>
    where
        P: Position<Move: Send + Sync> + Learnable + Keyed + Clone + Send + Sync + 'static,
        S: Score,
    {
        /// Unlocks the command `learn` and the flag `--learned`, and makes `check` test the board's
        /// description.
        pub fn learnable(mut self) -> Self {
            self.parts.description.is_learnable = true;
            self.parts.learning = Some(Learning {
                phase: P::phase,
                check: Learned::check,
                estimates,
                #[cfg(feature = "cli")]
                training: Training {
                    layout: P::layout,
                    cells: P::cells,
                    features: P::features,
                    learn: |learner, start, own, report| learner.run_with(start, own, report),
                },
            });
            self
        }

        /// Evaluates with the text of a file that `learn` wrote, embedded with `include_str!`. The game's
        /// engines and commands all use it, unless they name an [evaluator](Options::evaluator).
        ///
        /// ```
        /// use plyward::games::kalah::{self, Kalah, Stores};
        ///
        /// let text = plyward::learn::Learner::new().games(100).run(&Kalah::new(), Stores::new)?.to_string();
        /// let engine = kalah::game().learned(&text).engine()?;
        /// # Ok::<(), plyward::Error>(())
        /// ```
        pub fn learned(mut self, text: &str) -> Self {
            let description = &mut self.parts.description;
            match text.parse() {
                Ok(learned) => description.learned = Some(Stored::embedded(learned)),
                Err(error) => description.note_fault(format!("the learned evaluator: {error}")),
            }
            self.learnable()
        }

        /// Like [`engine_with`](Self::engine_with), with a learned evaluator for this engine alone.
        ///
        /// # Errors
        /// As for `engine_with`, and if the text was not learned for this game.
        pub fn engine_with_learned(
            &self,
            text: &str,
            options: impl Into<Options>,
        ) -> Result<Box<dyn Engine<P, Score = S> + Send>, Error> {
            let learned =
                Options { learned: Some(Stored::embedded(text.parse()?)), ..Options::new() };
            self.for_engines().learnable().engine_with(options.into().over(&learned))
        }
    }

    fn estimates<P: Learnable + 'static, S: Score>(
        learned: &Learned,
        utilities: Option<[f64; 2]>,
    ) -> Estimates<P, S> {
        let learned = learned.clone();
        Arc::new(move || {
            let mut evaluator = learned.unchecked_evaluator(|_: &P| S::zero());
            if let Some([loss, win]) = utilities {
                evaluator = evaluator.utilities(loss..=win);
            }
            (Box::new(move |position| evaluator.evaluate(position)), learned.ending_scale())
        })
    }
}

#[cfg(not(feature = "learn"))]
mod implementation {
    /// Without the feature `learn`, there is no learned evaluator.
    #[derive(Clone, Debug)]
    pub enum Learned {}

    impl Learned {
        pub fn margins(&self) -> Option<&crate::select::Margins> {
            match *self {}
        }

        pub fn policy(&self) -> Option<&str> {
            match *self {}
        }

        pub fn name(&self) -> &str {
            match *self {}
        }
    }

    impl std::str::FromStr for Learned {
        type Err = crate::Error;

        fn from_str(_: &str) -> Result<Self, Self::Err> {
            Err(crate::Error::setting("a learned evaluator needs plyward's feature `learn`"))
        }
    }
}
