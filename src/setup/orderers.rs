//! Orderers by name: what each built-in one needs, and how it and a program's own are made.

use std::sync::Arc;

use super::numbers::{between, plies, whole};
use super::order::{Member, Order};
use crate::order::{
    Auto, Countermove, FromDepth, History, Killers, Perfect, PvFirst, Random, Refutation,
    RightToLeft, Static, TableCutoff, TableMove, Unordered, Worst,
};
use crate::{MoveOrderer, Position};

/// The name under which a game's own features are registered.
pub const GAMES_AUTO: &str = "auto:game";

/// What an orderer depends on.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// The orderer does nothing without a transposition table.
    Table,
    /// The orderer does better with a transposition table.
    TableIfAny,
    /// The orderer learns only from one iteration to the next.
    Iterations,
    /// The orderer relies on cutoffs or on a depth, which Monte Carlo search lacks.
    AlphaBeta,
    /// The orderer calls the search's evaluator.
    Evaluator,
    /// The game's own orderer. In a tree, that is `static`.
    Knowledge,
}

pub struct BuiltIn {
    pub name: &'static str,
    pub needs: &'static [Need],
    /// Whether `compare` takes it unasked.
    pub is_compared: bool,
    /// What it takes from the program, unless every game has it.
    pub takes: Option<&'static str>,
}

/// In the order in which `compare` lists them.
pub const BUILT_IN: [BuiltIn; 16] = {
    use Need::*;
    const ORDERER: Option<&str> = Some(
        "the game's own orderer: implement `plyward::MoveOrderer`, and call `Game::orderer(\"game\", …)`",
    );
    const FEATURES: Option<&str> = Some(
        "the game's own features: add them to a `plyward::order::Auto`, and pass that to `Game::auto`",
    );
    [
        BuiltIn { name: "none", needs: &[], is_compared: true, takes: None },
        BuiltIn { name: "random", needs: &[], is_compared: true, takes: None },
        BuiltIn { name: "right-to-left", needs: &[], is_compared: false, takes: None },
        BuiltIn { name: "pv", needs: &[Iterations, AlphaBeta], is_compared: true, takes: None },
        BuiltIn { name: "table", needs: &[Table, AlphaBeta], is_compared: true, takes: None },
        BuiltIn {
            name: "refutation",
            needs: &[Iterations, AlphaBeta],
            is_compared: false,
            takes: None,
        },
        BuiltIn { name: "killer", needs: &[AlphaBeta], is_compared: true, takes: None },
        BuiltIn { name: "history", needs: &[AlphaBeta], is_compared: true, takes: None },
        BuiltIn { name: "countermove", needs: &[AlphaBeta], is_compared: false, takes: None },
        BuiltIn { name: "static", needs: &[Evaluator], is_compared: true, takes: None },
        BuiltIn { name: "game", needs: &[Knowledge], is_compared: true, takes: ORDERER },
        BuiltIn { name: "etc", needs: &[Table, AlphaBeta], is_compared: false, takes: None },
        BuiltIn { name: "auto", needs: &[TableIfAny], is_compared: true, takes: None },
        BuiltIn { name: GAMES_AUTO, needs: &[TableIfAny], is_compared: true, takes: FEATURES },
        BuiltIn { name: "perfect", needs: &[AlphaBeta], is_compared: false, takes: None },
        BuiltIn { name: "worst", needs: &[AlphaBeta], is_compared: false, takes: None },
    ]
};

pub fn built_in(name: &str) -> Option<&'static BuiltIn> {
    BUILT_IN.iter().find(|orderer| orderer.name == name)
}

pub fn needs(name: &str, need: Need) -> bool {
    built_in(name).is_some_and(|orderer| orderer.needs.contains(&need))
}

pub type BoxedOrderer<P> = Box<dyn MoveOrderer<P> + Send>;

/// Makes an orderer from its parameter, or says what is wrong with that.
pub type Make<P> = Arc<dyn Fn(Option<&str>) -> Result<BoxedOrderer<P>, String> + Send + Sync>;

#[derive(Clone)]
pub struct Orderers<P: Position> {
    /// The program's own. A later one takes the place of any that has its name.
    pub own: Vec<(String, Make<P>)>,
    /// Makes `auto`, which a game's move indices improve.
    pub auto: fn() -> Auto<P>,
}

impl<P: Position<Move: Send> + 'static> Orderers<P> {
    pub fn new() -> Self {
        Self { own: Vec::new(), auto: Auto::new }
    }

    pub fn build<'a>(&self, order: &'a Order, seed: u64) -> Result<BoxedOrderer<P>, String> {
        let one = |member| self.one(member, seed).map_err(|reason| order.fault(member, &reason));
        let all = |members: &'a [Member]| match members {
            [only] => one(only),
            _ => Ok(Box::new(members.iter().map(one).collect::<Result<Vec<_>, _>>()?) as _),
        };
        let is_built_in = self.own.iter().all(|(name, _)| name != "table");
        match &order.0[..] {
            // Most stacks start so, and this saves them three virtual calls a node.
            [Member { name, parameter: None }, later @ ..]
                if name == "table" && is_built_in && !later.is_empty() =>
            {
                Ok(Box::new((TableMove::new(), all(later)?)))
            }
            members => all(members),
        }
    }

    fn one(&self, member: &Member, seed: u64) -> Result<BoxedOrderer<P>, String> {
        let name = member.registered_name();
        let parameter = if name == GAMES_AUTO { None } else { member.parameter.as_deref() };
        if let Some((_, make)) = self.own.iter().rfind(|(known, _)| known == name) {
            return make(parameter);
        }
        let orderer: BoxedOrderer<P> = match name {
            "random" => return Ok(Box::new(Random::new(own_seed(parameter, seed)?))),
            "killer" => {
                return Ok(Box::new(
                    killer_slots(parameter)?.map_or_else(Killers::new, Killers::with_slots),
                ));
            }
            "none" => Box::new(Unordered::new()),
            "right-to-left" => Box::new(RightToLeft::new()),
            "pv" => Box::new(PvFirst::new()),
            "table" => Box::new(TableMove::new()),
            "refutation" => Box::new(Refutation::new()),
            "static" => Box::new(Static::new()),
            "etc" => Box::new(TableCutoff::new()),
            "history" => Box::new(History::new()),
            "countermove" => Box::new(Countermove::new()),
            "auto" => Box::new((self.auto)()),
            "perfect" => Box::new(Perfect::new()),
            "worst" => Box::new(Worst::new()),
            _ => return Err("there is no such orderer".into()),
        };
        from_depth(parameter, orderer)
    }
}

pub fn own_seed(parameter: Option<&str>, default: u64) -> Result<u64, String> {
    parameter.map_or(Ok(default), whole)
}

fn killer_slots(parameter: Option<&str>) -> Result<Option<u8>, String> {
    Ok(parameter.map(between(0, u8::MAX.into())).transpose()?.map(|slots| slots as u8))
}

/// For an orderer whose only parameter is the depth from which it applies.
pub fn from_depth<P: Position + 'static>(
    parameter: Option<&str>,
    orderer: BoxedOrderer<P>,
) -> Result<BoxedOrderer<P>, String> {
    let Some(depth) = parameter else { return Ok(orderer) };
    Ok(Box::new(FromDepth::new(first_depth(depth)?, orderer)))
}

fn first_depth(text: &str) -> Result<u16, String> {
    plies(text)
        .map_err(|why| format!("its parameter is the depth from which it applies, and {why}"))
}
