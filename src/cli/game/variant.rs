//! A game as the commands see it: what its program has said of it, and its variant for one run.

use std::collections::BTreeMap;

use clap::{Arg, ArgAction};

use super::any::{AnyEngine, AnyPosition};
use super::orderers::{BUILT_IN, Need, needs};
use crate::cli::config::Config;
use crate::cli::config::defaults::Layer;
use crate::cli::config::flags::GameArgs;
use crate::cli::failure::{Failure, Result, fail, refuse};
use crate::cli::io::suite::case::Case;
use crate::cli::io::suite::moves::move_texts;
use crate::cli::io::suite::notation::{self, WritePgn};
use crate::cli::io::suite::records::Gather;
use crate::cli::tool::Tool;
use crate::lab::opening;
use crate::number::Number;
use crate::{Engine, Error, Level, Position, legal_moves};

/// The name of the evaluator that a game is made with.
pub const DEFAULT_EVALUATOR: &str = "default";

pub type AnyCase = Case<AnyPosition>;
/// Finds the position that is meant when none is given, from the game's flags and `--depth`.
pub type SetUp =
    Box<dyn Fn(&GameArgs, Option<u16>) -> Result<(AnyCase, Option<Trees>)> + Send + Sync>;

pub fn starting_at(start: AnyPosition) -> SetUp {
    Box::new(move |_, _| Ok((Case::new("", start.clone()), None)))
}

/// A flag of the game's own.
pub struct GameOption {
    pub arg: Arg,
    /// The value that changes nothing.
    pub usual: Option<String>,
}

/// All that is known of a game without a position of it.
#[derive(Default)]
pub struct GameInfo {
    pub name: String,
    pub alias: Option<&'static str>,
    pub options: Vec<GameOption>,
    pub orderers: Vec<String>,
    pub evaluators: Vec<String>,
    /// Those that the program registered.
    pub policies: Vec<String>,
    /// The flags for each command, the latest last. Reading them takes time, so only a game that is
    /// set up does.
    defaults: Vec<(String, String)>,
    /// The best stack of the classic orderers, where `search` takes another orderer.
    pub classic_stack: Option<&'static str>,
    pub has_key: bool,
    /// Whether its scores are floats.
    pub has_fractions: bool,
    pub has_null_move: bool,
    pub has_stages: bool,
    pub is_learnable: bool,
    /// In a game with dice, what a loss and a win are worth to the first player.
    pub utilities: Option<[f64; 2]>,
    /// Whether its suites have a format of their own.
    pub has_own_lines: bool,
    pub gather: Option<Gather>,
    pub write_pgn: Option<WritePgn>,
    /// The commands that come with it.
    pub tools: Vec<fn() -> Tool>,
    /// Sets up the same game with integer scores, if its text has only those. That game knows of
    /// nothing that is added to this one later, which therefore removes it.
    pub in_integers: Option<SetUp>,
    /// What is wrong with the description. It is told when the program runs.
    pub faults: Vec<Failure>,
}

impl GameInfo {
    pub fn new(name: &str) -> Self {
        let orderers =
            BUILT_IN.iter().filter(|it| it.takes.is_none()).map(|it| it.name.into()).collect();
        Self {
            name: name.into(),
            orderers,
            evaluators: vec![DEFAULT_EVALUATOR.into()],
            ..Self::default()
        }
    }

    /// A name as flags take it.
    fn register(&mut self, kind: &str, name: &str) -> String {
        self.in_integers = None;
        if !name.starts_with(char::is_alphanumeric)
            || name.contains(|c: char| !c.is_alphanumeric() && !"-_.".contains(c))
        {
            self.faults.push(Failure::Message(format!(
                "{name:?} cannot be the name of the {kind}: use letters and digits, and after the first also - _ and ."
            )));
        }
        name.to_lowercase()
    }

    pub fn add_orderer(&mut self, name: &str) -> String {
        let name = self.register("orderer", name);
        self.unlock_orderers(&[&name]);
        name
    }

    pub fn unlock_orderers(&mut self, names: &[&str]) {
        self.in_integers = None;
        for name in names {
            if self.orderers.iter().all(|known| known != name) {
                self.orderers.push(name.to_string());
            }
        }
    }

    pub fn add_evaluator(&mut self, name: &str) -> String {
        let name = self.register("evaluator", name);
        self.evaluators.retain(|known| *known != name);
        self.evaluators.push(name.clone());
        name
    }

    pub fn add_policy(&mut self, name: &str) -> String {
        let name = self.register("policy", name);
        self.policies.push(name.clone());
        name
    }

    pub fn add_defaults(&mut self, command: &str, flags: &str) {
        self.in_integers = None;
        self.defaults.push((command.into(), flags.into()));
    }

    /// One without a `usual` value is a switch.
    pub fn add_option(&mut self, name: &str, usual: Option<&str>, help: &str) -> String {
        let name = self.register("option", name);
        let arg = Arg::new(name.clone()).long(name.clone());
        let arg = match usual {
            Some(usual) => arg.value_name("VALUE").help(format!("{help} [default: {usual}]")),
            None => arg.action(ArgAction::SetTrue).help(help.to_string()),
        };
        self.options.push(GameOption { arg, usual: usual.map(String::from) });
        name
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.alias.into_iter().chain([&*self.name]).any(|own| own.eq_ignore_ascii_case(name))
    }

    pub fn option(&self, name: &str) -> Option<&Arg> {
        self.options.iter().map(|option| &option.arg).find(|arg| arg.get_id() == name)
    }

    pub fn has_orderer(&self, name: &str) -> bool {
        self.orderers.iter().any(|known| known == name)
            && (self.has_key || !needs(name, Need::Table))
    }

    /// The evaluator's name as it was registered.
    pub fn evaluator(&self, name: Option<&str>) -> Result<String> {
        let name = name.unwrap_or(DEFAULT_EVALUATOR).trim().to_lowercase();
        if self.evaluators.contains(&name) {
            Ok(name)
        } else {
            fail(unknown("evaluator", "evaluators", &name, &self.evaluators))
        }
    }
}

/// The complaint about a name that is not among `names`.
pub fn unknown(kind: &str, kinds: &str, name: &str, names: &[String]) -> String {
    let likeness = |known: &String| strsim::jaro(known, name);
    let alike = names.iter().filter(|known| likeness(known) > 0.7);
    let closest = alike.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let suggestion = closest.map_or(String::new(), |closest| format!(" Did you mean '{closest}'?"));
    format!(
        "there is no {kind} {name:?}.{suggestion} The {kinds} are: {}. `Game::{kind}` registers another",
        names.join(", ")
    )
}

pub struct AnyGame {
    pub info: GameInfo,
    pub set_up: SetUp,
}

/// A game that is one tree, or a family of trees. Its flags give the whole tree, and not a position in it.
pub struct Trees {
    pub height: u16,
    /// Whether a search can stop short of the leaves.
    pub has_estimates: bool,
    /// The width, if Knuth's formula applies.
    pub uniform_width: Option<u32>,
    pub has_chance: bool,
    /// A range that holds every score, for the root player, if expectimax may need one.
    pub utilities: Option<[f64; 2]>,
    /// Whether that is the range of `--utilities`, and not read off the leaves.
    pub has_stated_utilities: bool,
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
    /// The game's own defaults, by command.
    pub layers: BTreeMap<&'a str, Layer>,
}

impl AnyGame {
    pub fn variant(&self, args: &GameArgs, depth: Option<u16>) -> Result<Variant<'_>> {
        let Self { info, set_up } = self;
        let mut layers = BTreeMap::new();
        for (command, text) in &info.defaults {
            layers.insert(&**command, Layer::read(command, text)?);
        }
        // Integers stay exact beyond 2^53, but cannot hold a mean.
        let in_integers = match &info.in_integers {
            Some(set_up) if !args.needs_fractions => set_up(args, depth).ok(),
            _ => None,
        };
        let (mut start, trees) = match in_integers {
            Some((start, Some(trees))) if !trees.has_chance => (start, Some(trees)),
            _ => set_up(args, depth)?,
        };
        for name in info.options.iter().map(|option| option.arg.get_id().as_str()) {
            if let Some(value) = args.options.get(name) {
                let changed = start.position.with_option(name, value);
                start.position =
                    changed.or_else(|error| fail(format_args!("--{name} {value}: {error}")))?;
            }
        }
        if trees.is_none() {
            start.about.text = start.position.own_text().unwrap_or_default();
        }
        Ok(Variant { info, args: args.clone(), start, trees, layers })
    }
}

impl Variant<'_> {
    pub fn has_chance(&self) -> bool {
        self.trees.as_ref().map_or(self.info.utilities.is_some(), |trees| trees.has_chance)
    }

    /// What a loss and a win are worth to the first player, if expectimax can search the game.
    pub fn utilities(&self) -> Option<[f64; 2]> {
        self.info.utilities.or_else(|| self.trees.as_ref()?.utilities)
    }

    pub fn can_deepen(&self) -> bool {
        self.trees.as_ref().is_none_or(|trees| trees.has_estimates)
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

    /// The engine at its level, if it has one.
    pub fn player(
        &self,
        config: &Config,
    ) -> std::result::Result<Box<dyn Engine<AnyPosition, Score = Number>>, Error> {
        let engine: Box<dyn Engine<AnyPosition, Score = Number>> = self.engine(config)?;
        let Some(level) = config.level else { return Ok(engine) };
        Ok(Box::new(Level::new(engine, level)?.seed(config.seed)))
    }

    /// A position of a trial: a seeded tree, or the one after some seeded moves from `from`.
    pub fn sample(&self, from: &AnyCase, plies: usize, seed: u64) -> Result<AnyCase> {
        if let Some(seeded) = self.trees.as_ref().and_then(|trees| trees.seeded.as_ref()) {
            return seeded(seed);
        }
        let Some(moves) = from.position.own_opening(plies, seed) else {
            return Ok(notation::after(from, &opening(&from.position, plies, seed).1));
        };
        let mut position = from.position.clone();
        for (place, mv) in moves.iter().enumerate() {
            if !legal_moves(&position).contains(mv) {
                let line = move_texts(&moves[..=place]).join(" ");
                return fail(format_args!(
                    "with seed {seed}, the game's openings end in an illegal move: {line}"
                ));
            }
            position.make(mv);
        }
        Ok(notation::after(from, &moves))
    }

    /// The game and its options, for people.
    pub fn description(&self) -> String {
        let Some(tree) = &self.trees else { return self.meaning() };
        let height = format!("depth {}", tree.height);
        format!(
            "{}: {}",
            self.info.name,
            tree.description.iter().fold(height, |height, rest| format!("{height}, {rest}"))
        )
    }

    /// The game and its options, in the same words whether or not a usual value was spelt out.
    pub fn meaning(&self) -> String {
        if let Some(tree) = &self.trees {
            return format!("{} {}", self.info.name, (tree.fingerprint)());
        }
        let value = |option: &GameOption| {
            let name = option.arg.get_id().as_str();
            let value = self.args.options.get(name).or(option.usual.as_ref())?;
            Some(format!(" {name}={}", value.to_lowercase().replace('×', "x").replace(' ', "")))
        };
        self.info.name.clone() + &self.info.options.iter().filter_map(value).collect::<String>()
    }
}
