//! The contenders that the flags of `compare` name.

use std::collections::BTreeSet;
use std::str::FromStr;

use crate::cli::config::SMALL_TABLE_MIB;
use crate::cli::config::flags::{self, Method, SearchFlags, Switches};
use crate::cli::config::order::Order;
use crate::cli::failure::{Result, refuse};
use crate::cli::game::orderers::{BUILT_IN, Need, built_in, needs};
use crate::cli::game::variant::Variant;
use crate::cli::io::numbers::mebibytes;
use crate::cli::io::results::row::MOST_CONTENDERS;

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
    algorithm: Vec<Method>,
    /// A table size [default: 4 for all if any contender needs a table, otherwise 0]
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    table: Vec<f64>,
    /// A contender with search flags of its own, such as 'fast: --algorithm pvs --order table+killer'
    #[arg(long, value_name = "NAME: FLAGS", allow_hyphen_values = true)]
    contender: Vec<Named<SearchFlags>>,
    /// Add each stack of orderers without each of its members in turn [default stack: the game's]
    #[arg(long)]
    pub ablate: bool,
    #[command(flatten)]
    switches: Switches,
}

#[derive(Clone)]
pub struct Contender {
    pub name: String,
    pub flags: SearchFlags,
    /// Whether it comes from the repeated flags, and so may differ from others only in those.
    pub is_crossed: bool,
}

/// What `--contender` takes: `NAME: FLAGS`. Flags alone are their own name.
#[derive(Clone)]
pub struct Named<T> {
    pub name: String,
    pub flags: T,
}

impl<T: clap::Args + clap::FromArgMatches> FromStr for Named<T> {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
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
                    "expected a name, a colon and search flags, such as 'fast: --algorithm pvs'"
                        .into(),
                );
            }
        };
        Ok(Self { name: name.into(), flags: flags::parse(flags::words(flags)?)? })
    }
}

impl ContenderArgs {
    /// With `sweeps_table`, the sweep gives the table size.
    pub fn contenders(&self, game: &Variant<'_>, sweeps_table: bool) -> Result<Vec<Contender>> {
        let shared = SearchFlags { switches: self.switches.clone(), ..SearchFlags::default() };
        let has_lists = self.order.len() + self.longest_other_list() > 0;
        let mut contenders = if has_lists || self.contender.is_empty() {
            self.combinations(game, &shared)
        } else {
            Vec::new()
        };
        // If only some had a table, its own gain would be put down to their ordering.
        if game.info.has_key
            && !sweeps_table
            && contenders.iter().any(|contender| contender.flags.ask_for_table())
        {
            for Contender { flags, .. } in
                contenders.iter_mut().filter(|it| it.flags.algorithm != Some(Method::MINIMAX))
            {
                flags.table.get_or_insert(SMALL_TABLE_MIB);
            }
        }
        contenders.extend(self.contender.iter().map(|own| Contender {
            name: own.name.clone(),
            flags: SearchFlags {
                switches: own.flags.switches.over(&self.switches),
                ..own.flags.clone()
            },
            is_crossed: false,
        }));
        limit_number(contenders.len())?;
        make_unique(contenders.iter_mut().map(|contender| &mut contender.name));
        Ok(contenders)
    }

    /// Every set of flags that was given.
    pub fn all_flags(&self) -> Vec<SearchFlags> {
        let shared = SearchFlags { switches: self.switches.clone(), ..SearchFlags::default() };
        let algorithms = self
            .algorithm
            .iter()
            .map(|&it| SearchFlags { algorithm: Some(it), ..SearchFlags::default() });
        self.contender
            .iter()
            .map(|own| own.flags.clone())
            .chain(algorithms)
            .chain([shared])
            .collect()
    }

    /// The length of the longest list beside that of the orders.
    fn longest_other_list(&self) -> usize {
        self.evaluator.len().max(self.algorithm.len()).max(self.table.len())
    }

    fn combinations(&self, game: &Variant<'_>, shared: &SearchFlags) -> Vec<Contender> {
        let crosses_others = self.longest_other_list() > 1;
        let orders = match &self.order[..] {
            [] if self.ablate => Vec::from_iter(game.classic_stack()),
            [] if crosses_others => vec![Order::of(["none"])],
            [] => self.usual_orders(game),
            orders => orders.to_vec(),
        };
        let mut all =
            vec![Contender { name: String::new(), flags: shared.clone(), is_crossed: true }];
        all = crossed(all, &self.evaluator, false, String::clone, |flags, it| {
            flags.evaluator = Some(it)
        });
        all = crossed(all, &self.algorithm, false, Method::to_string, |flags, it| {
            flags.algorithm = Some(it)
        });
        // The size is the slower of the last two to vary, and yet the last in a name.
        let names_size = |contender: &mut Contender| {
            if let Some(size) = contender.flags.table
                && self.table.len() > 1
            {
                contender.name = format!("{} {size} MiB", contender.name).trim().into();
            }
        };
        all =
            crossed(all, &self.table, false, |_| String::new(), |flags, it| flags.table = Some(it));
        all = crossed(all, &orders, !crosses_others, Order::to_string, |flags, it| {
            flags.order = Some(it)
        });
        all.iter_mut().for_each(names_size);
        all
    }

    /// The orderers that can work under the other flags, the program's own, and the game's best.
    fn usual_orders(&self, game: &Variant<'_>) -> Vec<Order> {
        let deepens = game.can_deepen() && !self.switches.no_deepening;
        let has_table = self.table != [0.0] && self.algorithm != [Method::MINIMAX];
        let lacks = [
            (Need::Iterations, !deepens),
            (Need::Table, !has_table || !deepens),
            (Need::Evaluator, !game.can_deepen()),
            (Need::Knowledge, game.trees.is_some()),
        ];
        let works = |name: &str| {
            game.info.has_orderer(name)
                && !lacks.iter().any(|&(need, is_lacking)| is_lacking && needs(name, need))
        };
        // One that cannot be made without a parameter is left out.
        let is_own = |name: &&str| {
            built_in(name).is_none() && game.start.position.has_weights(&Order::of([*name])).is_ok()
        };
        let own = game.info.orderers.iter().map(String::as_str).filter(is_own);
        let singles = BUILT_IN
            .iter()
            .filter(|it| it.is_compared)
            .map(|it| it.name)
            .chain(own)
            .filter(|name| works(name));
        let best = game.classic_stack();
        let stack = best.filter(|best| best.0.len() > 1 && best.names().all(works));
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
    set: impl Fn(&mut SearchFlags, T),
) -> Vec<Contender> {
    if values.is_empty() {
        return contenders;
    }
    let with = |mut contender: Contender, value: &T| {
        if always_named || values.len() > 1 {
            contender.name = format!("{} {}", contender.name, name(value)).trim().into();
        }
        set(&mut contender.flags, value.clone());
        contender
    };
    contenders
        .iter()
        .flat_map(|contender| values.iter().map(|value| with(contender.clone(), value)))
        .collect()
}
