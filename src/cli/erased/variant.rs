//! A game as the commands see it: what its program has said of it, and its variant for one run.

use std::ops::Deref;
use std::sync::Once;

use clap::Arg;

use super::any::{AnyEngine, AnyEvaluator, AnyMove, AnyPosition};
use super::notation;
use crate::cli::args::GameArgs;
use crate::cli::failure::{Result, fail, refuse};
use crate::cli::formats::WritePgn;
use crate::cli::formats::case::Case;
use crate::cli::formats::records::Gather;
use crate::cli::io::interrupt;
use crate::cli::io::output::{grouped, tell};
use crate::cli::tool::Tool;
use crate::game::KeyMethods;
use crate::lab::{after_opening, opening};
use crate::learn::{Learnable, Learned};
use crate::retrograde::Endings;
use crate::select::Margins;
use crate::setup::order::Order;
use crate::setup::{
    Config, Description, QUICK_FIT, Setup, Start, TreeShape, USUAL_NODES, at_level,
};
use crate::{Error, Level, Limits};

pub type AnyCase = Case<AnyPosition>;
/// Finds the position that is meant when none is given, from the game's flags and `--depth`.
pub type SetUp =
    Box<dyn Fn(&GameArgs, Option<u16>) -> Result<(AnyCase, Option<Trees>)> + Send + Sync>;

pub fn starting_at(start: AnyPosition) -> SetUp {
    Box::new(move |_, _| Ok((Case::new("", start.clone()), None)))
}

/// All that is known of a game without a position of it.
pub struct GameInfo {
    pub description: Description,
    pub alias: Option<&'static str>,
    pub side_names: Option<[&'static str; 2]>,
    /// The game's own.
    pub flags: Vec<Arg>,
    /// Whether its suites have a format of their own.
    pub has_own_lines: bool,
    pub gather: Option<Gather>,
    pub write_pgn: Option<WritePgn>,
    /// The commands that come with it.
    pub tools: Vec<fn() -> Tool>,
    /// Sets up the same game with integer scores, if its text has only those.
    pub in_integers: Option<SetUp>,
}

impl Deref for GameInfo {
    type Target = Description;

    fn deref(&self) -> &Description {
        &self.description
    }
}

impl GameInfo {
    pub fn is_named(&self, name: &str) -> bool {
        self.alias.into_iter().chain([&*self.name]).any(|own| own.eq_ignore_ascii_case(name))
    }

    pub fn option(&self, name: &str) -> Option<&Arg> {
        self.flags.iter().find(|arg| arg.get_id() == name)
    }
}

pub struct AnyGame {
    pub info: GameInfo,
    pub set_up: SetUp,
}

/// A game that is one tree, or a family of trees. Its flags give the whole tree, and not a position in it.
pub struct Trees {
    pub shape: TreeShape,
    /// The width, if Knuth's formula applies.
    pub uniform_width: Option<u32>,
    /// The family's parameters in words, if it is one.
    pub description: Option<String>,
    /// Tells this tree, or this family of trees, from every other.
    pub fingerprint: Box<dyn Fn() -> u64 + Send + Sync>,
    /// The tree of the same family with a given seed.
    pub seeded: Option<Box<dyn Fn(u64) -> Result<AnyCase> + Send + Sync>>,
    /// All the trees of a text that holds more than one. The other fields then fit them all.
    pub several: Vec<AnyCase>,
}

/// A game with its options applied.
pub struct Variant<'a> {
    pub info: &'a GameInfo,
    pub args: GameArgs,
    pub start: AnyCase,
    pub trees: Option<Trees>,
}

impl AnyGame {
    pub fn variant(&self, args: &GameArgs, depth: Option<u16>) -> Result<Variant<'_>> {
        let Self { info, set_up } = self;
        // Integers stay exact beyond 2^53, but cannot hold a mean.
        let in_integers = match &info.in_integers {
            Some(set_up) if !args.needs_fractions => set_up(args, depth).ok(),
            _ => None,
        };
        let (mut start, trees) = match in_integers {
            Some((start, Some(trees))) if !trees.shape.has_chance => (start, Some(trees)),
            _ => set_up(args, depth)?,
        };
        for name in info.options.iter().map(|option| &option.name) {
            if let Some(value) = args.options.get(name) {
                let changed = start.position.with_option(name, value);
                start.position =
                    changed.or_else(|error| fail(format_args!("--{name} {value}: {error}")))?;
            }
        }
        if trees.is_none() {
            start.about.text = start.position.own_text().unwrap_or_default();
        }
        Ok(Variant { info, args: args.clone(), start, trees })
    }
}

impl Variant<'_> {
    pub fn setup(&self) -> Setup<'_> {
        Setup { game: self.info, tree: self.trees.as_ref().map(|trees| trees.shape), start: self }
    }

    pub fn has_chance(&self) -> bool {
        self.setup().has_chance()
    }

    /// Whether it is a family of seeded trees.
    pub fn is_seeded(&self) -> bool {
        self.trees.as_ref().is_some_and(|trees| trees.seeded.is_some())
    }

    /// For a command that works on only one tree at a time.
    pub fn refuse_several(self) -> Result<Self> {
        let count = self.trees.as_ref().map_or(0, |trees| trees.several.len());
        let because = format!(
            "holds {count} trees, and only `compare` and `match` take several: choose one with --pick N"
        );
        refuse(count > 0, "the text", because).map(|()| self)
    }

    pub fn engine(&self, config: &Config) -> std::result::Result<AnyEngine, Error> {
        self.start.position.engine(config)
    }

    /// The evaluator that the engine of this `config` has.
    pub fn evaluator(&self, config: &Config) -> AnyEvaluator {
        let own = self.start.position.evaluator(&config.evaluator);
        match &config.learned {
            Some(file) => Box::new(file.content.unchecked_evaluator(own)),
            None => own,
        }
    }

    /// The engine at its level, if it has one.
    pub fn player(&self, config: &Config) -> std::result::Result<Level<AnyEngine>, Error> {
        at_level(self.engine(config)?, config)
    }

    /// A position of a trial: a seeded tree, or the one after some seeded moves from `from`.
    pub fn sample(&self, from: &AnyCase, plies: usize, seed: u64) -> Result<AnyCase> {
        if let Some(seeded) = self.trees.as_ref().and_then(|trees| trees.seeded.as_ref()) {
            return seeded(seed);
        }
        Ok(notation::after(from, &opening_moves(from, plies, seed)?))
    }

    /// The game and its options, for people.
    pub fn description(&self) -> String {
        let Some(tree) = &self.trees else { return self.meaning() };
        let height = format!("depth {}", tree.shape.height);
        format!(
            "{}: {}",
            self.info.name,
            tree.description.iter().fold(height, |height, rest| format!("{height}, {rest}"))
        )
    }

    /// The game and its options, in the same words whether or not a default value was written out.
    pub fn meaning(&self) -> String {
        if let Some(tree) = &self.trees {
            return format!("{} {}", self.info.name, (tree.fingerprint)());
        }
        self.info.meaning(&self.args.options)
    }

    /// The game and only its unusual options, so that a build with a further option plays the same game.
    pub fn id(&self) -> String {
        let (all, default) = (self.meaning(), self.info.meaning(&Default::default()));
        let is_default =
            |word: &&str| word.contains('=') && default.split(' ').any(|it| it == *word);
        Vec::from_iter(all.split_whitespace().filter(|word| !is_default(word))).join(" ")
    }
}

pub fn opening_moves(from: &AnyCase, plies: usize, seed: u64) -> Result<Vec<AnyMove>> {
    let Some(moves) = from.position.own_opening(plies, seed) else {
        return Ok(opening(&from.position, plies, seed).1);
    };
    Ok(after_opening(&from.position, &moves, seed).map(|_| moves)?)
}

impl Start for Variant<'_> {
    fn meaning(&self) -> String {
        Variant::meaning(self)
    }

    fn check_learned(&self, learned: &Learned, evaluator: &str) -> std::result::Result<(), Error> {
        learned.check(&self.start.position, &mut self.start.position.evaluator(evaluator))
    }

    fn fit_endings(
        &self,
        endings: &Endings,
        config: &Config,
    ) -> std::result::Result<Endings, Error> {
        let start = &self.start.position;
        endings.fitted_to(KeyMethods::OF_GAME, start, &mut self.evaluator(config))
    }

    fn fit_margins(&self, exact: &Config, limits: &Limits) -> std::result::Result<Margins, Error> {
        static ANNOUNCED: Once = Once::new();
        if limits.is_timed() || limits.nodes.is_some_and(|nodes| nodes < USUAL_NODES) {
            ANNOUNCED.call_once(|| {
                tell(format_args!(
                    "note: --policy probcut first fits its margins on {} nodes, before the limits begin. \
                     With --learned it takes them from the file",
                    grouped(QUICK_FIT)
                ));
            });
        }
        let (engine, limits) = (&mut self.engine(exact)?, Limits::new().nodes(QUICK_FIT));
        // Part of a fit is of no use, so a signal need not wait for it.
        interrupt::idly(|| Margins::fit(engine, &self.start.position, Learnable::phase, &limits))
    }

    fn has_weights(&self, order: &Order) -> std::result::Result<bool, String> {
        self.start.position.has_weights(order)
    }
}
