//! A game as the commands see it: all that was said of it, and how it is set up for one run.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::abilities::{Abilities, Shape};
use super::defaults::{DefaultFlags, Defaults};
use super::dice::Dice;
use super::engines::{NEEDS_CHANCE, Search};
use super::failure::{Result, fail, refuse};
use super::flags::{GameArgs, SearchArgs};
use super::kernel::{BoxedEngine, BoxedSearcher, Kernel, OnlyPlaying, Rules};
use super::monte_carlo;
use super::order::Order;
use super::orderers::Orderers;
use super::policies::Policies;
use super::recipe::Recipe;
use crate::check::{Check, Violation};
use crate::games::suite::case::Case;
use crate::games::suite::moves::move_texts;
use crate::games::suite::notation::Notation;
use crate::lab::opening;
use crate::{Engine, Error, Level, Limits, Position, Pruning, Score, legal_moves};

/// About how many leaves the full tree has at the depth of a comparison, and at that of a trace.
const COMPARED_LEAVES: f64 = 200_000.0;
const TRACED_LEAVES: f64 = 100.0;

/// Sets the game up from its flags and `--depth`.
pub type SetUp<P> = Box<dyn Fn(&GameArgs, Option<u16>) -> Result<Start<P>> + Send + Sync>;
pub type Sampler<P> = Box<dyn Fn(&P, usize, u64) -> Vec<<P as Position>::Move> + Send + Sync>;
pub type Draw<P> = fn(&P) -> String;
/// Gives a searcher something that needs a trait which only some games have.
type Equip<P, S> = fn(BoxedSearcher<P, S>) -> BoxedSearcher<P, S>;
type CheckStages<P> = fn(&Check, &P) -> std::result::Result<(), Violation>;
pub type Seeded<P> = Box<dyn Fn(u64) -> Result<Case<P>> + Send + Sync>;
type Label<P> = Box<dyn Fn(&[<P as Position>::Move]) -> Option<String> + Send + Sync>;

/// A flag of the game's own.
#[derive(Clone)]
pub struct GameOption {
    pub arg: clap::Arg,
    /// The value that changes nothing.
    pub usual: Option<String>,
}

/// The position that is meant when none is given.
pub struct Start<P: Position> {
    pub case: Case<P>,
    pub tree: Option<TreeStart<P>>,
}

/// A game that is a tree. Its flags give the whole tree, and not a position in it.
pub struct TreeStart<P: Position> {
    pub shape: Shape,
    /// The family's parameters in words, if it is one.
    pub description: Option<String>,
    /// Tells this tree, or this family of trees, from every other.
    pub fingerprint: Box<dyn Fn() -> u64 + Send + Sync>,
    /// The label of the node that some moves lead to.
    pub label: Option<Label<P>>,
    /// The tree of the same family with a given seed.
    pub seeded: Option<Seeded<P>>,
    /// All the trees of a text that holds more than one. The shape then fits them all.
    pub several: Vec<Case<P>>,
}

pub struct Spec<P: Position, S: Score> {
    pub name: String,
    pub options: Vec<GameOption>,
    pub set_up: SetUp<P>,
    pub notation: Notation<P>,
    pub orderers: Orderers<P>,
    pub evaluators: Vec<(String, Arc<dyn Kernel<P, S>>)>,
    /// The flags for each command. Reading them takes time, so only a game that is set up does.
    pub defaults: BTreeMap<String, String>,
    pub key: Option<fn(&P) -> u64>,
    pub null_move: Option<Equip<P, S>>,
    pub stages: Option<(Equip<P, S>, CheckStages<P>)>,
    pub policies: Policies<P>,
    pub dice: Option<Box<dyn Dice<P, S>>>,
    pub draw: Option<Draw<P>>,
    pub sampler: Option<Sampler<P>>,
    /// The position as perft figures mean it.
    pub for_perft: fn(P) -> P,
    pub for_solving: Option<fn(P) -> P>,
}

/// A game that is set up.
pub struct Setting<'a, P: Position, S: Score> {
    pub spec: &'a Spec<P, S>,
    pub args: GameArgs,
    pub start: Case<P>,
    pub tree: Option<TreeStart<P>>,
    pub abilities: Abilities,
    pub default_flags: BTreeMap<&'a str, DefaultFlags>,
}

impl<P: Rules, S: Score> Spec<P, S> {
    pub fn set_up(&self, args: &GameArgs, depth: Option<u16>) -> Result<Setting<'_, P, S>> {
        let default_flags = DefaultFlags::read_all(&self.defaults)?;
        let Start { mut case, tree } = (self.set_up)(args, depth)?;
        if let Some(write) = self.notation.write_position.as_ref().filter(|_| tree.is_none()) {
            case.about.text = write(&case.position);
        }
        let shape = tree.as_ref().map(|tree| tree.shape);
        let abilities = Abilities {
            has_chance: shape.map_or(self.dice.is_some(), |shape| shape.has_chance),
            utilities: self
                .dice
                .as_ref()
                .and_then(|dice| dice.utilities().or_else(|| shape?.utilities)),
            has_key: self.key.is_some(),
            has_null_move: self.null_move.is_some(),
            has_stages: self.stages.is_some(),
            policies: self.policies.names(),
            orderers: self.orderers.names(),
            evaluators: self.evaluators.iter().map(|(name, _)| name.clone()).collect(),
            tree: shape,
        };
        Ok(Setting { spec: self, args: args.clone(), start: case, tree, abilities, default_flags })
    }

    /// The position after some seeded moves from `from`.
    pub fn opening(&self, from: &Case<P>, plies: usize, seed: u64) -> Result<Case<P>> {
        let Some(sampler) = &self.sampler else {
            return Ok(self.notation.after(from, &opening(&from.position, plies, seed).1));
        };
        let (moves, mut position) = (sampler(&from.position, plies, seed), from.position.clone());
        for (place, mv) in moves.iter().enumerate() {
            if !legal_moves(&position).contains(mv) {
                let line = move_texts(&moves[..=place]).join(" ");
                return fail(format_args!(
                    "with seed {seed}, the game's openings end in an illegal move: {line}"
                ));
            }
            position.make(mv);
        }
        Ok(self.notation.after(from, &moves))
    }

    pub fn kernel(&self, evaluator: &str) -> std::result::Result<&Arc<dyn Kernel<P, S>>, Error> {
        let found = self.evaluators.iter().find(|(name, _)| name == evaluator);
        found
            .map(|(_, kernel)| kernel)
            .ok_or_else(|| Error::setting(format!("there is no evaluator {evaluator:?}")))
    }

    pub fn engine(&self, recipe: &Recipe) -> std::result::Result<BoxedEngine<P, S>, Error> {
        let (orderers, Recipe { order, weights, seed, .. }) =
            (self.orderers.clone(), recipe.clone());
        let orderer = Box::new(move || {
            let orderer = orderers.build(&order, seed).map_err(Error::Setting)?;
            let Some(file) = &weights else { return Ok(orderer) };
            let misfit = |error| {
                Error::Setting(format!(
                    "--weights {} with --order {order}: {error}",
                    file.path.display()
                ))
            };
            file.weights.apply(orderer).map_err(misfit)
        });
        let kernel = self.kernel(&recipe.evaluator)?;
        let engine = match (recipe.search, &self.dice) {
            (Search::AlphaBeta(_), _) => self.equipped(kernel.engine(recipe, orderer)?, recipe),
            (Search::Expectimax(pruning), Some(dice)) => {
                dice.engine(&**kernel, pruning, recipe, orderer()?)
            }
            (Search::MonteCarlo, _) => monte_carlo::engine(kernel, self.key, recipe, orderer),
            (search, None) => Err(Error::Setting(format!("--algorithm {search} {NEEDS_CHANCE}"))),
        }?;
        let Some(level) = recipe.level else { return Ok(engine) };
        let engine: Box<dyn Engine<P, Score = S>> = engine;
        Ok(Box::new(OnlyPlaying(Level::new(engine, level)?.seed(recipe.seed))))
    }

    fn equipped(
        &self,
        searcher: BoxedSearcher<P, S>,
        recipe: &Recipe,
    ) -> std::result::Result<BoxedEngine<P, S>, Error> {
        let policy = self.policies.build(&recipe.policy).map_err(Error::Setting)?;
        let searcher = if policy.is_empty() { searcher } else { searcher.with_policy(policy) };
        let null_move = self.null_move.filter(|_| recipe.null_move);
        let stages = self.stages.map(|(equip, _)| equip).filter(|_| recipe.staged);
        let searcher = null_move.into_iter().chain(stages).fold(searcher, |it, equip| equip(it));
        Ok(searcher)
    }
}

impl<P: Rules, S: Score> Setting<'_, P, S> {
    /// The defaults of `search`, `solve`, `compare`, `tune` or `trace`.
    pub fn defaults(&self, command: &str) -> Defaults {
        let flags = self.default_flags.get("selective").cloned().unwrap_or_default();
        let selective = self.usual_defaults("search").made_selective(&self.abilities, flags);
        Defaults {
            selective: (command != "solve").then(|| Box::new(selective)),
            ..self.usual_defaults(command)
        }
    }

    fn usual_defaults(&self, command: &str) -> Defaults {
        let own = |command: &str| self.default_flags.get(command).cloned();
        let mut defaults = match command {
            "search" => Defaults { only_plays: true, ..Defaults::general(&self.abilities, true) },
            "solve" => {
                let flags = own("solve").or(own("search").map(DefaultFlags::without_limits));
                let mut defaults =
                    Defaults::general(&self.abilities, false).with(flags.unwrap_or_default());
                let switches = &mut defaults.switches;
                (switches.null_move, switches.selective, switches.policy) = (false, false, None);
                return defaults.with_deeper_hits();
            }
            "tune" => {
                let Defaults { limits, opening_plies, .. } = self.usual_defaults("compare");
                let method =
                    Defaults { order: self.abilities.best_auto(), ..self.usual_defaults("search") };
                let usual = Defaults { limits, opening_plies, only_plays: false, ..method };
                return own("tune").into_iter().fold(usual, Defaults::with);
            }
            _ => Defaults { deepening: command == "compare", ..Defaults::textbook() },
        };
        if command == "compare" && self.abilities.has_chance {
            // Under Star1 the order of the moves hardly matters.
            defaults.algorithm = Search::Expectimax(Pruning::Star2);
        }
        if command != "search" && self.tree.is_none() {
            let leaves = if command == "compare" { COMPARED_LEAVES } else { TRACED_LEAVES };
            defaults.limits.depth = Some((leaves.log(self.width()) as u16).clamp(1, 8));
        }
        defaults.with(own(command).unwrap_or_default())
    }

    /// The most moves in a few early positions.
    fn width(&self) -> f64 {
        let moves = |plies: usize| legal_moves(&opening(&self.start.position, plies, 1).0).len();
        [0, 3, 8].map(moves).into_iter().fold(2, usize::max) as f64
    }

    /// How to search, and within what limits, for a command that searches in one way.
    pub fn plan(&self, args: &SearchArgs, defaults: &Defaults) -> Result<(Recipe, Limits)> {
        if args.method.switches.level.is_none() && defaults.monte_carlo(&args.method).is_none() {
            self.refuse_idle_seed(args.method.order.iter())?;
        }
        self.plan_with_seed(args, defaults)
    }

    /// As [`plan`](Self::plan), for a command that has a use of its own for `--seed`.
    pub fn plan_with_seed(
        &self,
        args: &SearchArgs,
        defaults: &Defaults,
    ) -> Result<(Recipe, Limits)> {
        let limits = defaults.limits_for(&self.abilities, &args.method, &args.limits)?;
        let recipe =
            Recipe::new(&self.abilities, &args.method, &limits, defaults, self.args.seed())?;
        Ok((recipe, Limits::from(&limits)))
    }

    /// Without openings, only a synthetic tree or random ordering can use a seed.
    pub fn refuse_idle_seed<'a>(&self, mut orders: impl Iterator<Item = &'a Order>) -> Result<()> {
        let is_seeded = self.tree.as_ref().is_some_and(|tree| tree.seeded.is_some());
        let idle = self.args.seed.is_some() && !is_seeded && !orders.any(Order::takes_seed);
        refuse(
            idle,
            "--seed",
            "is for synthetic trees, mcts, --level and --order random; nothing else here is random",
        )
    }

    /// The position of one trial of a comparison: a seeded tree, or an opening from `from`.
    pub fn sample(&self, from: &Case<P>, plies: usize, seed: u64) -> Result<Case<P>> {
        if let Some(seeded) = self.tree.as_ref().and_then(|tree| tree.seeded.as_ref()) {
            return seeded(seed);
        }
        self.spec.opening(from, plies, seed)
    }

    /// The game and its options, for people.
    pub fn description(&self) -> String {
        let Some(tree) = &self.tree else { return self.meaning() };
        let height = format!("depth {}", tree.shape.height);
        format!(
            "{}: {}",
            self.spec.name,
            tree.description.iter().fold(height, |height, rest| format!("{height}, {rest}"))
        )
    }

    /// The game and its options, in the same words whether or not a usual value was spelt out.
    pub fn meaning(&self) -> String {
        if let Some(tree) = &self.tree {
            return format!("{} {}", self.spec.name, (tree.fingerprint)());
        }
        let value = |option: &GameOption| {
            let name = option.arg.get_id().as_str();
            let value = self.args.options.get(name).or(option.usual.as_ref())?;
            Some(format!(" {name}={}", value.to_lowercase().replace('×', "x").replace(' ', "")))
        };
        self.spec.name.clone() + &self.spec.options.iter().filter_map(value).collect::<String>()
    }
}
