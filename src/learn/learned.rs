//! What a [`Learner`](super::Learner) has learned.

use std::fmt;
use std::sync::Arc;

use super::board::{Layout, Learnable};
use super::evaluator::LearnedEvaluator;
use super::model::{Body, Model, Weights};
use super::survey::{behaviour, signature};
use super::target::Target;
use crate::error::Error;
use crate::eval::{EndingScale, Evaluator};
use crate::select::Margins;

/// A trained model with its weights. Clones share the weights, so cloning is cheap.
///
/// `Display` writes the model as text, and `parse` reads that back, from a file or from `include_str!`. [The
/// module](super) has an example.
#[derive(Clone)]
pub struct Learned {
    pub(super) knowledge: Arc<Knowledge>,
    pub(super) margins: Option<Margins>,
    pub(super) policy: Option<String>,
}

pub(super) struct Knowledge {
    /// The game and its variant, if the command has named them.
    pub name: String,
    pub signature: u64,
    /// The fingerprint of whole games. Release 0.2 wrote none.
    pub behaviour: Option<u64>,
    pub layout: Layout,
    pub target: Target,
    pub has_dice: bool,
    pub games: u64,
    pub body: Arc<Body>,
    /// For each phase, the score for having the move, and then that for each feature.
    pub head: Vec<f32>,
    /// The weights of the body.
    pub weights: Weights<i16>,
}

impl Knowledge {
    /// The error for a game that is not the one which was learned.
    fn refusal(&self, difference: &str) -> Error {
        let game = if self.name.is_empty() { "a game" } else { &self.name };
        Error::Setting(format!("this evaluator was learned for {game} with {difference}"))
    }
}

impl Learned {
    pub(super) fn new(knowledge: Knowledge) -> Self {
        Self { knowledge: Arc::new(knowledge), margins: None, policy: None }
    }

    /// An evaluator that takes its estimates from the model, and everything else from the game's `own` evaluator.
    /// `start` is the start position that the model was trained from. Clone the evaluator if you need several.
    ///
    /// # Errors
    /// If the model was trained for another game, size or start position, or if the moves, the endings or the
    /// description of the board have changed since. [`Learner::resume`](super::Learner::resume) still accepts a model
    /// after such an edit.
    pub fn evaluator<P: Learnable + Clone, E: Evaluator<P>>(
        &self,
        start: &P,
        mut own: E,
    ) -> Result<LearnedEvaluator<E>, Error> {
        self.check(start, &mut own).map(|()| self.unchecked_evaluator(own))
    }

    pub(crate) fn check<P: Learnable + Clone, E: Evaluator<P>>(
        &self,
        start: &P,
        own: &mut E,
    ) -> Result<(), Error> {
        let layout = start.layout();
        layout.validate().map_err(Error::Setting)?;
        let known = self.fitting(&layout)?;
        let has_changed = |old| old != behaviour(start, own, &layout, known.target);
        let cause = if known.signature != signature(start, &layout) {
            "other rules, another start or another description of the board"
        } else if known.behaviour.is_some_and(has_changed) {
            "other rules, other scores of its endings or another description of the board"
        } else {
            return Ok(());
        };
        Err(known.refusal(&format!("{cause}. Training can go on from it")))
    }

    pub(crate) fn unchecked_evaluator<E>(&self, own: E) -> LearnedEvaluator<E> {
        LearnedEvaluator::new(self.clone(), own)
    }

    pub(crate) fn ending_scale(&self) -> EndingScale {
        self.knowledge.target.ending_scale()
    }

    /// The knowledge, if it is for a game with this layout.
    pub(super) fn fitting(&self, layout: &Layout) -> Result<&Knowledge, Error> {
        let known = &*self.knowledge;
        let words = |layout: &Layout| {
            let Layout { cells, kinds, width, phases, features, symmetries, .. } = layout;
            let board = width
                .map_or(format!("{cells} cells"), |it| format!("a grid of {it}x{}", cells / it));
            [
                board,
                format!("{kinds} kinds"),
                format!("{phases} phases"),
                format!("{} symmetries", symmetries.len()),
                format!("the features [{}]", features.join(", ")),
            ]
        };
        let misfit = words(&known.layout).into_iter().zip(words(layout)).find(|(a, b)| a != b);
        let difference = match misfit {
            Some((theirs, ours)) => format!("{theirs}, and this game has {ours}"),
            None if known.layout.symmetries != layout.symmetries => "other symmetries".into(),
            None => return Ok(known),
        };
        Err(known.refusal(&difference))
    }

    /// The kind of model.
    pub fn model(&self) -> Model {
        self.knowledge.body.model()
    }

    /// The number of games that the model has learned from, in all runs.
    pub fn games(&self) -> u64 {
        self.knowledge.games
    }

    /// The score for one unit of the feature with this name, in a phase.
    pub fn weight(&self, feature: &str, phase: usize) -> Option<f32> {
        let Knowledge { layout, head, .. } = &*self.knowledge;
        let place = layout.features.iter().position(|name| name == feature)?;
        head.chunks(1 + layout.features.len()).nth(phase).map(|weights| weights[1 + place])
    }

    /// The margins for [`ProbCut`](crate::select::ProbCut) that are kept with the model.
    pub fn margins(&self) -> Option<&Margins> {
        self.margins.as_ref()
    }

    /// Stores these margins with the model. They are saved in its text too.
    #[must_use]
    pub fn with_margins(self, margins: Margins) -> Self {
        Self { margins: Some(margins), ..self }
    }

    /// The selective policies that played best with this model in the `learn` command's matches, in the form that
    /// [`Options::policy`](crate::Options::policy) takes. A game's [selective](crate::Options::selective) engine uses
    /// them.
    pub fn policy(&self) -> Option<&str> {
        self.policy.as_deref()
    }

    #[cfg(feature = "cli")]
    pub(crate) fn with_policy(self, policy: String) -> Self {
        Self { policy: Some(policy), ..self }
    }

    /// The game and its variant, if the command has named them.
    pub(crate) fn name(&self) -> &str {
        &self.knowledge.name
    }
}

impl fmt::Debug for Learned {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Learned")
            .field("model", &self.model())
            .field("games", &self.games())
            .finish_non_exhaustive()
    }
}
