//! Orderers by name.

use std::fmt;
use std::str::FromStr;

use clap::ValueEnum;
use plyward::MoveOrderer;
use plyward::order::*;

use crate::games::Game;

pub type BoxedOrderer<P> = Box<dyn MoveOrderer<P> + Send>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    None,
    Random,
    Pv,
    Table,
    Refutation,
    Killer,
    History,
    Countermove,
    Static,
    Game,
    Perfect,
    Worst,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.write_str(value.get_name()))
    }
}

/// Orderers in order of priority, such as `table+killer`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Order {
    pub kinds: Vec<Kind>,
    /// The seed written after `random`.
    pub seed: Option<u64>,
}

impl Order {
    pub fn of(kinds: &[Kind]) -> Self {
        Self { kinds: kinds.to_vec(), seed: None }
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.kinds.contains(&kind)
    }

    /// Whether `--seed` has a say in it.
    pub fn takes_seed(&self) -> bool {
        self.has(Kind::Random) && self.seed.is_none()
    }

    /// The first orderer that learns only from one iteration to the next.
    pub fn needing_deepening(&self) -> Option<Kind> {
        self.kinds.iter().copied().find(|kind| matches!(kind, Kind::Pv | Kind::Refutation))
    }

    pub fn build<G: Game>(&self, default_seed: u64) -> BoxedOrderer<G::Position> {
        let one = |kind: &Kind| -> BoxedOrderer<G::Position> {
            match kind {
                Kind::None => Box::new(Unordered::new()),
                Kind::Random => Box::new(Random::new(self.seed.unwrap_or(default_seed))),
                Kind::Pv => Box::new(PvFirst::new()),
                Kind::Table => Box::new(TableMove::new()),
                Kind::Refutation => Box::new(Refutation::new()),
                Kind::Killer => Box::new(Killers::new()),
                Kind::History => Box::new(History::new()),
                Kind::Countermove => Box::new(Countermove::new()),
                Kind::Static => Box::new(Static::new()),
                Kind::Game => Box::new(G::Orderer::default()),
                Kind::Perfect => Box::new(Perfect::new()),
                Kind::Worst => Box::new(Worst::new()),
            }
        };
        match &self.kinds[..] {
            [kind] => one(kind),
            kinds => Box::new(kinds.iter().map(one).collect::<Vec<_>>()),
        }
    }
}

impl FromStr for Order {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut order = Self::of(&[]);
        for part in text.split('+').map(str::trim) {
            let (name, seed) =
                part.split_once(':').map_or((part, None), |(name, seed)| (name, Some(seed)));
            let kind = <Kind as ValueEnum>::from_str(name, true).map_err(|_| unknown(name))?;
            if order.has(kind) {
                return Err(format!("{kind} is named twice"));
            }
            if let Some(seed) = seed {
                let seed = seed.parse().ok().filter(|_| kind == Kind::Random);
                order.seed =
                    Some(seed.ok_or(
                        "only random takes a seed, which is a whole number, as in random:7",
                    )?);
            }
            order.kinds.push(kind);
        }
        Ok(order)
    }
}

fn unknown(name: &str) -> String {
    let names: Vec<String> = Kind::value_variants().iter().map(Kind::to_string).collect();
    let likeness = |known: &String| strsim::jaro(known, &name.to_lowercase());
    let closest = names
        .iter()
        .filter(|known| likeness(known) > 0.7)
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let suggestion = closest.map_or(String::new(), |closest| format!(" Did you mean '{closest}'?"));
    format!(
        "there is no orderer {name:?}.{suggestion} The orderers, joined by +, are: {}",
        names.join(", ")
    )
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |&kind: &Kind| match self.seed {
            Some(seed) if kind == Kind::Random => format!("{kind}:{seed}"),
            _ => kind.to_string(),
        };
        f.write_str(&self.kinds.iter().map(name).collect::<Vec<_>>().join("+"))
    }
}
