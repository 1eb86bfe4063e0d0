//! What a game can do, without its types, and what to tell someone who asks for more.

use super::failure::{Result, fail, refuse};
use super::order::{Member, Order};
use super::orderers::GAMES_AUTO;

/// The name of the evaluator that a game is made with.
pub const DEFAULT_EVALUATOR: &str = "default";
const BUILT_IN: [&str; 16] = [
    "none",
    "random",
    "right-to-left",
    "pv",
    "table",
    "refutation",
    "killer",
    "history",
    "countermove",
    "static",
    "game",
    "etc",
    "auto",
    GAMES_AUTO,
    "perfect",
    "worst",
];

/// What is known of a game that is one tree, or a family of trees.
#[derive(Clone, Copy)]
pub struct Shape {
    pub height: u16,
    /// Whether a search can stop short of the leaves.
    pub has_estimates: bool,
    /// The width, if Knuth's formula applies.
    pub uniform_width: Option<u32>,
    pub has_chance: bool,
    /// The least and the greatest score, for the root player, if expectimax may need them.
    pub utilities: Option<[f64; 2]>,
}

pub struct Abilities {
    pub has_key: bool,
    pub has_null_move: bool,
    pub has_stages: bool,
    /// Those that the program registered.
    pub policies: Vec<String>,
    pub has_chance: bool,
    /// What a loss and a win are worth to the first player, if expectimax can search the game.
    pub utilities: Option<[f64; 2]>,
    pub orderers: Vec<String>,
    pub evaluators: Vec<String>,
    pub tree: Option<Shape>,
}

impl Abilities {
    pub fn height(&self) -> Option<u16> {
        self.tree.map(|tree| tree.height)
    }

    pub fn can_deepen(&self) -> bool {
        self.tree.is_none_or(|tree| tree.has_estimates)
    }

    pub fn has_orderer(&self, name: &str) -> bool {
        self.orderers.iter().any(|known| known == name)
            && (self.has_key || !["table", "etc"].contains(&name))
    }

    /// The summed orderer, with the game's features if it has some.
    pub fn best_auto(&self) -> Order {
        Order::of([if self.has_orderer(GAMES_AUTO) { GAMES_AUTO } else { "auto" }])
    }

    /// The orderers that the program added under names of its own.
    pub fn own_orderers(&self) -> impl Iterator<Item = &str> {
        self.orderers.iter().map(String::as_str).filter(|name| !BUILT_IN.contains(name))
    }

    /// Refuses `flag`, if it was given, in a game without keys.
    pub fn need_key(&self, given: bool, flag: &str) -> Result<()> {
        let because = "needs a transposition table, and this game has no key: implement `plyward::Keyed`, and make \
            the game with `Game::keyed` in the place of `Game::new`";
        refuse(given && !self.has_key, flag, because)
    }

    pub fn need_null_move(&self, given: bool) -> Result<()> {
        let because = "cannot be used, as this game has no null move: that takes implementing `plyward::NullMove`, \
            and calling `Game::null_move`";
        refuse(given && !self.has_null_move, "--null-move", because)
    }

    pub fn need_stages(&self, given: bool) -> Result<()> {
        let because = "cannot be used, as this game has no stages: that takes implementing `plyward::StagedMoves`, \
            and calling `Game::staged`";
        refuse(given && !self.has_stages, "--staged", because)
    }

    pub fn need_orderers(&self, order: &Order) -> Result<()> {
        self.need_key(order.has("table"), "--order table")?;
        self.need_key(order.has("etc"), "--order etc")?;
        refuse(
            order.0.iter().any(Member::is_games_auto) && !self.has_orderer(GAMES_AUTO),
            "--order auto:game",
            "needs the game's own features: add them to a `plyward::order::Auto`, and pass that to `Game::auto`",
        )?;
        let Some(name) = order.names().find(|name| !self.has_orderer(name)) else { return Ok(()) };
        match name {
            "history" | "countermove" => fail(format_args!(
                "--order {name} needs move indices: implement `plyward::IndexedMoves`, and call `Game::indexed_moves`"
            )),
            "game" => fail(
                "--order game needs the game's own orderer: implement `plyward::MoveOrderer`, and call \
                 `Game::orderer(\"game\", …)`",
            ),
            _ => fail(unknown(("orderer", "orderers"), name, &self.orderers)),
        }
    }

    /// The evaluator's name as it was registered.
    pub fn evaluator(&self, name: Option<&str>) -> Result<String> {
        let name = name.unwrap_or(DEFAULT_EVALUATOR).trim().to_lowercase();
        match self.evaluators.contains(&name) {
            true => Ok(name),
            false => fail(unknown(("evaluator", "evaluators"), &name, &self.evaluators)),
        }
    }
}

/// The complaint about a name that is not among `names`.
pub fn unknown((kind, kinds): (&str, &str), name: &str, names: &[String]) -> String {
    let likeness = |known: &String| strsim::jaro(known, name);
    let alike = names.iter().filter(|known| likeness(known) > 0.7);
    let closest = alike.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let suggestion = closest.map_or(String::new(), |closest| format!(" Did you mean '{closest}'?"));
    format!(
        "there is no {kind} {name:?}.{suggestion} The {kinds} are: {}. `Game::{kind}` registers another",
        names.join(", ")
    )
}
