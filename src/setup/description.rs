//! All that is known of a declared game without its types, so that its searches are decided by code
//! which is compiled once.

use std::collections::BTreeMap;

use super::config::Config;
use super::learning::Learned;
use super::options::{Options, Stored};
use super::order::Order;
use super::orderers::{BUILT_IN, Need, needs};
use crate::retrograde::Endings;
use crate::select::Margins;
use crate::{Error, Limits};

/// The name of the evaluator that a game is made with.
pub const DEFAULT_EVALUATOR: &str = "default";

/// A flag of the game's own, which changes its start.
#[derive(Clone)]
pub struct GameOption {
    pub name: String,
    /// The value that changes nothing. A switch has none.
    pub default: Option<String>,
    pub help: String,
}

#[derive(Clone, Default)]
pub struct Description {
    pub name: String,
    pub options: Vec<GameOption>,
    pub orderers: Vec<String>,
    pub evaluators: Vec<String>,
    /// The policies that the program registered.
    pub policies: Vec<String>,
    /// The game's own defaults, by command.
    pub(super) defaults: Vec<(String, Options)>,
    pub learned: Option<Stored<Learned>>,
    pub endings: Option<Stored<Endings>>,
    /// The best stack of the classic orderers, where `search` takes another orderer.
    pub classic_stack: Option<&'static str>,
    /// Whether its orderer `game` reads its own parameter, and so cannot be given a first depth.
    pub orderer_reads_parameter: bool,
    pub has_key: bool,
    /// Whether its scores are floats.
    pub has_fractions: bool,
    pub has_null_move: bool,
    pub has_stages: bool,
    pub is_learnable: bool,
    /// In a game with dice, what a loss and a win are worth to the first player.
    pub utilities: Option<[f64; 2]>,
    /// Whether a part has been added since this was last reset.
    pub has_additions: bool,
    /// The first thing that is wrong with the declaration. It is told when the game is used.
    pub fault: Option<Error>,
}

impl Description {
    pub fn new(name: &str) -> Self {
        let orderers = BUILT_IN.iter().filter(|it| it.takes.is_none()).map(|it| it.name.into());
        let evaluators = vec![DEFAULT_EVALUATOR.into()];
        Self { name: name.into(), orderers: orderers.collect(), evaluators, ..Self::default() }
    }

    pub fn note_fault(&mut self, reason: String) {
        self.fault.get_or_insert(Error::Setting(reason));
    }

    /// A name as flags take it.
    fn register(&mut self, kind: &str, name: &str) -> String {
        self.has_additions = true;
        if !name.starts_with(char::is_alphanumeric)
            || name.contains(|c: char| !c.is_alphanumeric() && !"-_.".contains(c))
        {
            self.note_fault(format!(
                "{name:?} cannot be the name of the {kind}: use letters and digits, and after the first also - _ and ."
            ));
        }
        name.to_lowercase()
    }

    pub fn add_orderer(&mut self, name: &str, reads_parameter: bool) -> String {
        let name = self.register("orderer", name);
        if name == "game" {
            self.orderer_reads_parameter = reads_parameter;
        }
        self.unlock_orderer(&name);
        name
    }

    pub fn unlock_orderer(&mut self, name: &str) {
        self.has_additions = true;
        if self.orderers.iter().all(|known| known != name) {
            self.orderers.push(name.into());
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

    pub fn add_option(&mut self, name: &str, default: Option<&str>, help: &str) -> String {
        let name = self.register("option", name);
        let (default, help) = (default.map(String::from), help.into());
        self.options.push(GameOption { name: name.clone(), default, help });
        name
    }

    pub fn has_orderer(&self, name: &str) -> bool {
        self.orderers.iter().any(|known| known == name)
            && (self.has_key || !needs(name, Need::Table))
    }

    /// The evaluator's name as it was registered.
    pub fn evaluator(&self, name: Option<&str>) -> Result<String, Error> {
        let name = name.unwrap_or(DEFAULT_EVALUATOR).trim().to_lowercase();
        if self.evaluators.contains(&name) {
            return Ok(name);
        }
        Err(Error::Setting(unknown("evaluator", "evaluators", &name, &self.evaluators)))
    }

    /// The game with the options that are `given`, in the same words whether or not a default value is among them.
    pub fn meaning(&self, given: &BTreeMap<String, String>) -> String {
        let value = |GameOption { name, default, .. }: &GameOption| {
            let value = given.get(name).or(default.as_ref())?;
            Some(format!(" {name}={}", value.to_lowercase().replace('×', "x").replace(' ', "")))
        };
        self.name.clone() + &self.options.iter().filter_map(value).collect::<String>()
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

/// What sets a game that is one tree, or a family of trees, apart.
#[derive(Clone, Copy, Default)]
pub struct TreeShape {
    pub height: u16,
    /// Whether a search can stop short of the leaves.
    pub has_estimates: bool,
    pub has_chance: bool,
    /// A range that holds every score, for the root player, if expectimax may need one.
    pub utilities: Option<[f64; 2]>,
    /// Whether that is the range of `--utilities`, and not read off the leaves.
    pub has_stated_utilities: bool,
}

/// What deciding a search has to ask of the game's first position.
pub trait Start {
    /// The game and its options, as stored files name them.
    fn meaning(&self) -> String;

    fn check_learned(&self, learned: &Learned, evaluator: &str) -> Result<(), Error>;

    /// The table on the scale of the evaluator of `config`, if it is for this game.
    fn fit_endings(&self, endings: &Endings, config: &Config) -> Result<Endings, Error>;

    /// ProbCut's margins, from searches as `exact` says, before a search within `limits`.
    fn fit_margins(&self, exact: &Config, limits: &Limits) -> Result<Margins, Error>;

    /// Whether these orderers have weights, or why they cannot be made.
    fn has_weights(&self, order: &Order) -> Result<bool, String>;
}

/// A game at its start, for which searches can be decided.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub game: &'a Description,
    pub tree: Option<TreeShape>,
    pub start: &'a dyn Start,
}

impl Setup<'_> {
    pub fn has_chance(&self) -> bool {
        self.tree.map_or(self.game.utilities.is_some(), |tree| tree.has_chance)
    }

    /// What a loss and a win are worth to the first player, if expectimax can search the game.
    pub fn utilities(&self) -> Option<[f64; 2]> {
        self.game.utilities.or_else(|| self.tree?.utilities)
    }

    pub fn can_deepen(&self) -> bool {
        self.tree.is_none_or(|tree| tree.has_estimates)
    }
}
