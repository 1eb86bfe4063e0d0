//! What a game that describes its board adds: self-play, and a search for the learned evaluator.
//! Only a program that asks for these compiles them.

use std::sync::Arc;

use super::parts::{BoxedEvaluator, Evaluators};
#[cfg(feature = "cli")]
use crate::learn::{Layout, Learner, Progress};
use crate::{Error, Position, Score};

type Own<P, S> = Arc<dyn Evaluators<P, S>>;
type WithLearned<P, S> = fn(&Learned, Own<P, S>, Option<[f64; 2]>) -> Own<P, S>;
type Check<P, S> = fn(&Learned, &P, &mut BoxedEvaluator<P, S>) -> Result<(), Error>;
#[cfg(feature = "cli")]
type Learn<P, S> = fn(&Learner, &P, &Own<P, S>, &mut dyn FnMut(Progress)) -> Result<Learned, Error>;

#[derive(Clone)]
pub struct Learning<P: Position, S: Score> {
    pub phase: fn(&P) -> usize,
    pub check: Check<P, S>,
    /// Puts learnt estimates into an evaluator of the game's own. With dice, it takes the utilities.
    pub evaluators: WithLearned<P, S>,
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
    use super::super::parts::{Portable, WithKeys};
    use super::*;
    use crate::learn::Learnable;
    pub use crate::learn::Learned;
    use crate::{Engine, Game, Keyed};

    impl<P, S> Game<P, S>
    where
        P: Position<Move: Send + Sync> + Learnable + Keyed + Clone + Send + Sync + 'static,
        S: Score,
    {
        /// Unlocks the command `learn` and the flag `--learned`, and has `check` test the description.
        pub fn learnable(mut self) -> Self {
            self.parts.description.is_learnable = true;
            self.parts.learning = Some(Learning {
                phase: P::phase,
                check: Learned::check,
                evaluators: with_learned,
                #[cfg(feature = "cli")]
                training: Training {
                    layout: P::layout,
                    cells: P::cells,
                    features: P::features,
                    learn: |learner, start, own, report| {
                        learner.run_with(start, || own.boxed(), report)
                    },
                },
            });
            self
        }

        /// Evaluates with the text of a file that `learn` wrote, as `include_str!` embeds it. The game's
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
        /// As for `engine_with`, and if the text was not learnt for this game.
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
