//! The contenders that the flags of `compare` name.

use std::collections::BTreeSet;
use std::str::FromStr;

use crate::cli::abilities::Abilities;
use crate::cli::engines::Search;
use crate::cli::failure::{Result, refuse};
use crate::cli::flags::{self, AlgorithmName, Method, Switches};
use crate::cli::numbers::mebibytes;
use crate::cli::order::Order;
use crate::cli::orderers::GAMES_AUTO;
use crate::cli::recipe::{SMALL_TABLE_MIB, needs_table};
use crate::lab::results::row::MOST_CONTENDERS;

#[derive(clap::Args, Clone)]
#[command(
    next_help_heading = "Contenders (every combination of the repeated flags, then each --contender)"
)]
pub struct ContenderArgs {
    /// Orderers joined by +, the first having priority
    #[arg(long)]
    order: Vec<Order>,
    /// An evaluator
    #[arg(long, value_name = "NAME")]
    evaluator: Vec<String>,
    /// An algorithm [default: alphabeta, or with dice star2]
    #[arg(long, value_enum, ignore_case = true)]
    algorithm: Vec<AlgorithmName>,
    /// A table size [default: 4 for all if any contender needs a table, otherwise 0]
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    table: Vec<f64>,
    /// A contender with search flags of its own, such as 'fast: --algorithm pvs --order table+killer'
    #[arg(long, value_name = "NAME: FLAGS", allow_hyphen_values = true)]
    contender: Vec<Contender>,
    /// Add each stack of orderers without each of its members in turn [default stack: the game's]
    #[arg(long)]
    pub ablate: bool,
    #[command(flatten)]
    switches: Switches,
}

#[derive(Clone)]
pub struct Contender {
    pub name: String,
    pub method: Method,
    /// Whether it comes from the repeated flags, and so may differ from others only in those.
    pub is_crossed: bool,
}

impl FromStr for Contender {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        named_flags(text).map(|(name, method)| Self { name, method, is_crossed: false })
    }
}

/// Reads `NAME: FLAGS`. Flags alone are their own name.
pub fn named_flags<T: clap::Args + clap::FromArgMatches>(
    text: &str,
) -> std::result::Result<(String, T), String> {
    let flags_start = if text.starts_with("--") {
        0
    } else {
        text.find(" --").or(text.find(":--").map(|at| at + 1)).unwrap_or(text.len())
    };
    let (name, flags) = text.split_at(flags_start);
    let name = match name.trim().strip_suffix(':') {
        Some(name) if !name.trim().is_empty() => name.trim(),
        None if name.trim().is_empty() && !flags.is_empty() => flags.trim(),
        _ => {
            return Err(
                "expected a name, a colon and search flags, such as 'fast: --algorithm pvs'".into(),
            );
        }
    };
    Ok((name.into(), flags::parse(flags::words(flags)?)?))
}

/// What decides the contenders when no `--order` is given.
pub struct Usual<'a> {
    /// The order that the game searches with.
    pub best: Order,
    pub needs_no_parameter: &'a dyn Fn(&str) -> bool,
}

impl ContenderArgs {
    /// With `sweeps_table`, the sweep gives the table size.
    pub fn contenders(
        &self,
        game: &Abilities,
        usual: &Usual<'_>,
        sweeps_table: bool,
    ) -> Result<Vec<Contender>> {
        let shared = Method { switches: self.switches.clone(), ..Method::default() };
        let has_lists = self.order.len() + self.longest_other_list() > 0;
        let mut contenders = if has_lists || self.contender.is_empty() {
            self.combinations(game, usual, &shared)
        } else {
            Vec::new()
        };
        // If only some had a table, its own gain would be put down to their ordering.
        if game.has_key
            && !sweeps_table
            && contenders.iter().any(|contender| needs_table(&contender.method))
        {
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
                switches: own.method.switches.over(&self.switches),
                ..own.method.clone()
            },
            is_crossed: false,
        }));
        limit_number(contenders.len())?;
        make_unique(contenders.iter_mut().map(|contender| &mut contender.name));
        Ok(contenders)
    }

    pub fn all_switches(&self) -> impl Iterator<Item = &Switches> {
        self.contender.iter().map(|own| &own.method.switches).chain([&self.switches])
    }

    /// The length of the longest list beside that of the orders.
    fn longest_other_list(&self) -> usize {
        self.evaluator.len().max(self.algorithm.len()).max(self.table.len())
    }

    fn combinations(&self, game: &Abilities, usual: &Usual<'_>, shared: &Method) -> Vec<Contender> {
        let crosses_others = self.longest_other_list() > 1;
        let orders = match &self.order[..] {
            [] if self.ablate => vec![usual.best.clone()],
            [] if crosses_others => vec![Order::of(["none"])],
            [] => self.usual_orders(game, usual),
            orders => orders.to_vec(),
        };
        let mut all =
            vec![Contender { name: String::new(), method: shared.clone(), is_crossed: true }];
        all = crossed(all, &self.evaluator, false, String::clone, |method, it| {
            method.evaluator = Some(it)
        });
        let algorithm_name = |&name: &AlgorithmName| Search::from(name).to_string();
        all = crossed(all, &self.algorithm, false, algorithm_name, |method, it| {
            method.algorithm = Some(it)
        });
        // The size is the slower of the last two to vary, and yet the last in a name.
        let names_size = |contender: &mut Contender| {
            if let Some(size) = contender.method.table.filter(|_| self.table.len() > 1) {
                contender.name = format!("{} {size} MiB", contender.name).trim().into();
            }
        };
        all = crossed(
            all,
            &self.table,
            false,
            |_| String::new(),
            |method, it| method.table = Some(it),
        );
        all = crossed(all, &orders, !crosses_others, Order::to_string, |method, it| {
            method.order = Some(it)
        });
        all.iter_mut().for_each(names_size);
        all
    }

    /// The orderers that can work under the other flags, the program's own, and the game's best.
    fn usual_orders(&self, game: &Abilities, usual: &Usual<'_>) -> Vec<Order> {
        const CLASSIC: [&str; 10] = [
            "none", "random", "pv", "table", "killer", "history", "static", "game", "auto",
            GAMES_AUTO,
        ];
        let deepens = game.can_deepen() && !self.switches.no_deepening;
        let has_table = self.table != [0.0] && self.algorithm != [AlgorithmName::Minimax];
        let works = |name: &str| {
            game.has_orderer(name)
                && match name {
                    "pv" | "refutation" => deepens,
                    "table" => has_table && deepens,
                    "static" => game.can_deepen(),
                    "game" => game.tree.is_none(),
                    _ => true,
                }
        };
        let singles = CLASSIC
            .into_iter()
            .chain(game.own_orderers().filter(|name| (usual.needs_no_parameter)(name)))
            .filter(|name| works(name));
        let stack =
            Some(usual.best.clone()).filter(|best| best.0.len() > 1 && best.names().all(works));
        singles.map(|name| Order::of([name])).chain(stack).collect()
    }
}

/// Numbers each name that an earlier one has taken.
pub fn make_unique<'a>(names: impl Iterator<Item = &'a mut String>) {
    let mut taken = BTreeSet::new();
    for name in names {
        let numbered = (2..).map(|number| format!("{name} #{number}"));
        let free =
            std::iter::once(name.clone()).chain(numbered).find(|it| taken.insert(it.clone()));
        *name = free.unwrap_or_default();
    }
}

pub fn limit_number(contenders: usize) -> Result<()> {
    refuse(
        contenders > MOST_CONTENDERS,
        "the flags",
        format_args!("name {contenders} contenders; the limit is {MOST_CONTENDERS}"),
    )
}

/// Each contender with each value of a repeated flag. Values that vary become part of the name.
fn crossed<T: Clone>(
    contenders: Vec<Contender>,
    values: &[T],
    always_named: bool,
    name: impl Fn(&T) -> String,
    set: impl Fn(&mut Method, T),
) -> Vec<Contender> {
    if values.is_empty() {
        return contenders;
    }
    let with = |mut contender: Contender, value: &T| {
        if always_named || values.len() > 1 {
            contender.name = format!("{} {}", contender.name, name(value)).trim().into();
        }
        set(&mut contender.method, value.clone());
        contender
    };
    contenders
        .iter()
        .flat_map(|contender| values.iter().map(|value| with(contender.clone(), value)))
        .collect()
}
