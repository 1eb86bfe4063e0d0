//! The contenders that the flags of `compare` name.

use std::str::FromStr;

use clap::Parser;

use crate::args::{AlgorithmName, Method, ORDER_HELP, Switches, mebibytes};
use crate::engine::{SMALL_TABLE_MIB, needs_table};
use crate::failure::{Result, refuse};
use crate::games::Game;
use crate::orderers::{Kind, Order};

#[derive(clap::Args, Clone)]
#[command(
    next_help_heading = "Contenders (every combination of the repeated flags, then each --contender)"
)]
pub struct ContenderArgs {
    #[arg(long, help = ORDER_HELP)]
    order: Vec<Order>,
    /// An algorithm [default: alphabeta]
    #[arg(long, value_enum, ignore_case = true)]
    algorithm: Vec<AlgorithmName>,
    /// A table size [default: 4 for all if any contender needs a table, otherwise 0]
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    pub table: Vec<f64>,
    /// A contender with search flags of its own, such as 'fast: --algorithm pvs --order table+killer'
    #[arg(long, value_name = "NAME: FLAGS", allow_hyphen_values = true)]
    contender: Vec<Contender>,
    #[command(flatten)]
    switches: Switches,
}

#[derive(Clone)]
pub struct Contender {
    pub name: String,
    pub method: Method,
}

#[derive(Parser)]
#[command(
    name = "--contender 'NAME:",
    no_binary_name = true,
    disable_help_flag = true,
    allow_negative_numbers = true
)]
struct OwnFlags {
    #[command(flatten)]
    method: Method,
}

impl FromStr for Contender {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let flags_start = if text.starts_with("--") {
            0
        } else {
            text.find(" --").or(text.find(":--").map(|at| at + 1)).unwrap_or(text.len())
        };
        let (name, flags) = text.split_at(flags_start);
        let name =
            match name.trim().strip_suffix(':') {
                Some(name) if !name.trim().is_empty() => name.trim(),
                None if name.trim().is_empty() && !flags.is_empty() => flags.trim(),
                _ => return Err(
                    "expected a name, a colon and search flags, such as 'fast: --algorithm pvs'"
                        .into(),
                ),
            };
        let parsed = OwnFlags::try_parse_from(flags.split_whitespace()).map_err(|error| {
            let message = error.to_string();
            message
                .split("\n\nUsage")
                .next()
                .unwrap_or("")
                .trim_start_matches("error: ")
                .trim()
                .to_string()
        })?;
        Ok(Self { name: name.into(), method: parsed.method })
    }
}

impl ContenderArgs {
    /// With `sweeps_table`, the sweep gives the table size.
    pub fn contenders<G: Game>(&self, game: &G, sweeps_table: bool) -> Result<Vec<Contender>> {
        let shared = Method { switches: self.switches.clone(), ..Method::default() };
        let has_lists =
            !(self.order.is_empty() && self.algorithm.is_empty() && self.table.is_empty());
        let mut contenders = if has_lists || self.contender.is_empty() {
            self.combinations(game, &shared)
        } else {
            Vec::new()
        };
        // If only some had a table, its own gain would be put down to their ordering.
        if !sweeps_table && contenders.iter().any(|contender| needs_table(&contender.method)) {
            for Contender { method, .. } in contenders
                .iter_mut()
                .filter(|it| it.method.algorithm != Some(AlgorithmName::Minimax))
            {
                method.table.get_or_insert(SMALL_TABLE_MIB);
            }
        }
        contenders.extend(self.contender.iter().map(|own| Contender {
            name: own.name.clone(),
            method: Method {
                switches: merged(&own.method.switches, &self.switches),
                ..own.method.clone()
            },
        }));
        refuse(
            contenders.len() > 64,
            "the flags",
            format_args!("name {} contenders; the limit is 64", contenders.len()),
        )?;
        for place in 1..contenders.len() {
            let name = contenders[place].name.clone();
            let is_free =
                |name: &String| contenders[..place].iter().all(|earlier| earlier.name != *name);
            let numbered = (2..).map(|number| format!("{name} #{number}"));
            contenders[place].name =
                std::iter::once(name.clone()).chain(numbered).find(is_free).unwrap_or(name);
        }
        Ok(contenders)
    }

    fn combinations<G: Game>(&self, game: &G, shared: &Method) -> Vec<Contender> {
        let orders = match &self.order[..] {
            [] if self.algorithm.len() > 1 || self.table.len() > 1 => {
                vec![Order::of(&[Kind::None])]
            }
            [] => self.usual_orders(game),
            orders => orders.to_vec(),
        };
        let mut contenders = Vec::new();
        for algorithm in or_default(&self.algorithm) {
            for table in or_default(&self.table) {
                for order in &orders {
                    let parts = [
                        algorithm
                            .filter(|_| self.algorithm.len() > 1)
                            .map(|name| plyward::Algorithm::from(name).to_string()),
                        (orders.len() > 1 || self.algorithm.len().max(self.table.len()) <= 1)
                            .then(|| order.to_string()),
                        table.filter(|_| self.table.len() > 1).map(|size| format!("{size} MiB")),
                    ];
                    let name = parts.into_iter().flatten().collect::<Vec<_>>().join(" ");
                    contenders.push(Contender {
                        name,
                        method: Method {
                            algorithm,
                            table,
                            order: Some(order.clone()),
                            ..shared.clone()
                        },
                    });
                }
            }
        }
        contenders
    }

    /// The classic orderers that can work under the other flags, and the game's best combination.
    fn usual_orders<G: Game>(&self, game: &G) -> Vec<Order> {
        let (deepens, has_table) = (
            game.can_deepen() && !self.switches.no_deepening,
            self.table != [0.0] && self.algorithm != [AlgorithmName::Minimax],
        );
        let works = |kind: &Kind| match kind {
            Kind::Pv => deepens,
            Kind::Table => has_table && deepens,
            Kind::Static => game.can_deepen(),
            Kind::Game => game.height().is_none(),
            _ => true,
        };
        let singles = [
            Kind::None,
            Kind::Random,
            Kind::Pv,
            Kind::Table,
            Kind::Killer,
            Kind::History,
            Kind::Static,
            Kind::Game,
        ];
        let mut orders: Vec<Order> =
            singles.iter().filter(|kind| works(kind)).map(|&kind| Order::of(&[kind])).collect();
        if G::SEARCH.order.len() > 1 && G::SEARCH.order.iter().all(works) {
            orders.push(Order::of(G::SEARCH.order));
        }
        orders
    }
}

/// Each value of a repeated flag, or one `None` if it was not given.
fn or_default<T: Copy>(values: &[T]) -> Vec<Option<T>> {
    if values.is_empty() { vec![None] } else { values.iter().copied().map(Some).collect() }
}

/// A contender's own switches, on top of those that all share.
fn merged(own: &Switches, shared: &Switches) -> Switches {
    Switches {
        no_deepening: own.no_deepening || (shared.no_deepening && !own.deepening),
        deepening: own.deepening || (shared.deepening && !own.no_deepening),
        depth_step: own.depth_step.or(shared.depth_step),
        fail_hard: own.fail_hard || shared.fail_hard,
        aspiration: own.aspiration.or(shared.aspiration),
        null_move: own.null_move || shared.null_move,
        deeper_hits: own.deeper_hits || shared.deeper_hits,
        multi_pv: own.multi_pv.or(shared.multi_pv),
        threads: own.threads.or(shared.threads),
    }
}
