//! Orderers by name: the built-in ones, and those that a program registers.

use std::sync::Arc;

use super::numbers::{between, plies, whole};
use super::order::{Member, Order};
use crate::order::{
    Auto, Countermove, FromDepth, History, Killers, Perfect, PvFirst, Random, Refutation,
    RightToLeft, Static, TableCutoff, TableMove, Unordered, Worst,
};
use crate::{IndexedMoves, MoveOrderer, Position};

/// The name under which a game's own features are registered.
pub const GAMES_AUTO: &str = "auto:game";

pub type BoxedOrderer<P> = Box<dyn MoveOrderer<P> + Send>;

/// Makes an orderer from its parameter and the run's seed, or says what is wrong with the parameter.
type Make<P> = Arc<dyn Fn(Option<&str>, u64) -> Result<BoxedOrderer<P>, String> + Send + Sync>;

pub struct Orderers<P> {
    makers: Vec<(String, Make<P>)>,
    has_built_in_auto: bool,
}

impl<P> Clone for Orderers<P> {
    fn clone(&self) -> Self {
        Self { makers: self.makers.clone(), ..*self }
    }
}

impl<P: Position<Move: Send> + 'static> Orderers<P> {
    /// The orderers that work in any game.
    pub fn built_in() -> Self {
        let mut all = Self { makers: Vec::new(), has_built_in_auto: false };
        all.add("none", Unordered::new);
        all.add_with("random", |own_seed, seed| Ok(Random::new(own_seed.map_or(Ok(seed), whole)?)));
        all.add("right-to-left", RightToLeft::new);
        all.add("pv", PvFirst::new);
        all.add("table", TableMove::new);
        all.add("refutation", Refutation::new);
        all.add_with("killer", |slots, _| {
            let slots = slots.map(between(0, u8::MAX.into())).transpose()?;
            Ok(slots.map_or_else(Killers::new, |slots| Killers::with_slots(slots as u8)))
        });
        all.add("static", Static::new);
        all.add("etc", TableCutoff::new);
        all.add("auto", Auto::new);
        all.add("perfect", Perfect::new);
        all.add("worst", Worst::new);
        Self { has_built_in_auto: true, ..all }
    }

    pub fn add_indexed(&mut self)
    where
        P: IndexedMoves,
    {
        // A program's own orderers of these names stay, and so does its own `auto`.
        if self.has_built_in_auto {
            self.add("auto", Auto::indexed);
        }
        let mut indexed = Self { makers: Vec::new(), has_built_in_auto: false };
        indexed.add("history", History::new);
        indexed.add("countermove", Countermove::new);
        let names = self.names();
        self.makers.extend(indexed.makers.into_iter().filter(|(name, _)| !names.contains(name)));
    }

    /// Adds an orderer whose only parameter is the depth from which it applies.
    pub fn add<O: MoveOrderer<P> + Send + 'static>(
        &mut self,
        name: &str,
        make: impl Fn() -> O + Send + Sync + 'static,
    ) {
        self.insert(name, Arc::new(move |parameter, _| from_depth(parameter, Box::new(make()))));
    }

    /// Adds an orderer that reads its own parameter.
    pub fn add_with<O: MoveOrderer<P> + Send + 'static>(
        &mut self,
        name: &str,
        make: impl Fn(Option<&str>, u64) -> Result<O, String> + Send + Sync + 'static,
    ) {
        self.insert(name, Arc::new(move |parameter, seed| Ok(Box::new(make(parameter, seed)?))));
    }

    /// The new orderer takes the place of any that had its name.
    fn insert(&mut self, name: &str, make: Make<P>) {
        self.has_built_in_auto &= name != "auto";
        match self.makers.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = make,
            None => self.makers.push((name.into(), make)),
        }
    }

    pub fn names(&self) -> Vec<String> {
        self.makers.iter().map(|(name, _)| name.clone()).collect()
    }

    pub fn build(&self, order: &Order, seed: u64) -> Result<BoxedOrderer<P>, String> {
        let one = |member: &Member| {
            let (name, parameter) = match member.is_games_auto() {
                true => (GAMES_AUTO, None),
                false => (&*member.name, member.parameter.as_deref()),
            };
            let found = self.makers.iter().find(|(known, _)| known == name);
            let (_, make) = found.ok_or_else(|| format!("there is no orderer {name:?}"))?;
            make(parameter, seed).map_err(|reason| format!("--order {order}: {name}: {reason}"))
        };
        match &order.0[..] {
            [member] => one(member),
            members => Ok(Box::new(members.iter().map(one).collect::<Result<Vec<_>, _>>()?)),
        }
    }
}

fn from_depth<P: Position + 'static>(
    parameter: Option<&str>,
    orderer: BoxedOrderer<P>,
) -> Result<BoxedOrderer<P>, String> {
    let Some(depth) = parameter else { return Ok(orderer) };
    let depth = plies(depth)
        .map_err(|why| format!("its parameter is the depth from which it applies, and {why}"))?;
    Ok(Box::new(FromDepth::new(depth, orderer)))
}
