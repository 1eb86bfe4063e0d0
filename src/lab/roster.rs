//! The contenders that the flags of `compare` name, for a comparison and for benchmarks.

use std::collections::HashSet;

use crate::setup::order::Order;
use crate::setup::orderers::{BUILT_IN, Need, built_in, needs};
use crate::setup::{Config, Method, Purpose, SMALL_TABLE_MIB, Setup, refuse};
use crate::{Error, Limits, Options};

pub const MOST_CONTENDERS: usize = 64;

type Result<T> = std::result::Result<T, Error>;

/// Every combination of the lists is a contender, and so is each that is named.
#[derive(Default)]
pub struct Roster {
    pub order: Vec<Order>,
    pub evaluator: Vec<String>,
    pub algorithm: Vec<Method>,
    pub table: Vec<f64>,
    pub named: Vec<(String, Options)>,
    /// Whether each stack of orderers is followed by itself without each member.
    pub ablate: bool,
    /// The other options, which all have.
    pub shared: Options,
}

#[derive(Clone)]
pub struct Contender {
    pub name: String,
    pub flags: Options,
    /// Whether it comes from the repeated flags, and so may differ from others only in those.
    pub is_crossed: bool,
}

/// Splits what `--contender` takes: `NAME: FLAGS`. Flags alone are their own name.
pub fn name_and_flags(text: &str) -> std::result::Result<(&str, &str), &'static str> {
    let flags_start = if text.starts_with("--") {
        0
    } else {
        text.find(" --").or(text.find(":--").map(|at| at + 1)).unwrap_or(text.len())
    };
    let (name, flags) = text.split_at(flags_start);
    match name.trim().strip_suffix(':') {
        Some(name) if !name.trim().is_empty() => Ok((name.trim(), flags)),
        None if name.trim().is_empty() && !flags.is_empty() => Ok((flags.trim(), flags)),
        _ => Err("expected a name, a colon and search flags, such as 'fast: --algorithm pvs'"),
    }
}

impl Roster {
    /// Adds one flag of `compare`.
    pub fn set(&mut self, flag: &str, value: Option<&str>) -> std::result::Result<(), String> {
        match (flag, value) {
            ("ablate", None) => self.ablate = true,
            ("contender", Some(text)) => {
                let (name, flags) = name_and_flags(text)?;
                let options = Options::from(flags);
                options.fault.clone().map_or(Ok(()), Err)?;
                self.named.push((name.into(), options));
            }
            ("order" | "evaluator" | "algorithm" | "table", _) => {
                let mut alone = Options::new();
                alone.set(flag, value)?;
                self.order.extend(alone.order);
                self.evaluator.extend(alone.evaluator);
                self.algorithm.extend(alone.algorithm);
                self.table.extend(alone.table);
            }
            _ => self.shared.set(flag, value)?,
        }
        Ok(())
    }

    /// Decides the `listed` contenders. Each has a seed of its own, counted on from `seed`.
    pub fn decide(
        &self,
        game: Setup<'_>,
        listed: Vec<Contender>,
        limits: &Limits,
        seed: u64,
    ) -> Result<Vec<(String, Config)>> {
        let given: Vec<_> = listed.iter().filter_map(|it| it.flags.weights.clone()).collect();
        let mut contenders = alike(listed, &|place, flags| {
            game.config(Purpose::Compare, flags, Some(limits), seed.wrapping_add(place))
        })?;
        if self.ablate {
            contenders = ablated(contenders)?;
        }
        for (_, config) in &mut contenders {
            let has_weights = game.start.has_weights(&config.order).map_err(Error::Setting)?;
            // Weights that all share are for those that have any.
            config.weights.take_if(|_| !has_weights);
        }
        let is_used =
            |file| contenders.iter().any(|(_, config)| config.weights.as_ref() == Some(file));
        refuse(
            !given.iter().all(is_used),
            "--weights",
            "is for an orderer with weights, such as auto",
        )?;
        Ok(contenders)
    }

    /// With `sweeps_table`, the sweep gives the table size.
    pub fn listed(&self, game: Setup<'_>, sweeps_table: bool) -> Result<Vec<Contender>> {
        let has_lists = self.order.len() + self.longest_other_list() > 0;
        let mut contenders =
            if has_lists || self.named.is_empty() { self.combinations(game) } else { Vec::new() };
        // If only some had a table, its own gain would be put down to their ordering.
        if game.game.has_key
            && !sweeps_table
            && contenders.iter().any(|contender| contender.flags.ask_for_table())
        {
            for Contender { flags, .. } in
                contenders.iter_mut().filter(|it| it.flags.algorithm != Some(Method::MINIMAX))
            {
                flags.table.get_or_insert(SMALL_TABLE_MIB);
            }
        }
        contenders.extend(self.named.iter().map(|(name, own)| Contender {
            name: name.clone(),
            flags: own.over(&self.shared),
            is_crossed: false,
        }));
        limit_number(contenders.len())?;
        make_unique(contenders.iter_mut().map(|contender| &mut contender.name));
        Ok(contenders)
    }

    /// The length of the longest list beside that of the orders.
    fn longest_other_list(&self) -> usize {
        self.evaluator.len().max(self.algorithm.len()).max(self.table.len())
    }

    fn combinations(&self, game: Setup<'_>) -> Vec<Contender> {
        let crosses_others = self.longest_other_list() > 1;
        let orders = match &self.order[..] {
            [] if self.ablate => Vec::from_iter(game.classic_stack()),
            [] if crosses_others => vec![Order::of(["none"])],
            [] => self.usual_orders(game),
            orders => orders.to_vec(),
        };
        let mut all =
            vec![Contender { name: String::new(), flags: self.shared.clone(), is_crossed: true }];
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
    fn usual_orders(&self, game: Setup<'_>) -> Vec<Order> {
        let deepens = game.can_deepen() && self.shared.deepening != Some(false);
        let has_table = self.table != [0.0] && self.algorithm != [Method::MINIMAX];
        let lacks = [
            (Need::Iterations, !deepens),
            (Need::Table, !has_table || !deepens),
            (Need::Evaluator, !game.can_deepen()),
            (Need::Knowledge, game.tree.is_some()),
        ];
        let works = |name: &str| {
            game.game.has_orderer(name)
                && !lacks.iter().any(|&(need, is_lacking)| is_lacking && needs(name, need))
        };
        // One that cannot be made without a parameter is left out.
        let is_own = |name: &&str| {
            built_in(name).is_none() && game.start.has_weights(&Order::of([*name])).is_ok()
        };
        let own = game.game.orderers.iter().map(String::as_str).filter(is_own);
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
    let mut taken = HashSet::new();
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
    set: impl Fn(&mut Options, T),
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

/// Decides each contender, so that none differs from the others in what no flag asked for.
fn alike(
    listed: Vec<Contender>,
    decide: &dyn Fn(u64, &Options) -> Result<Config>,
) -> Result<Vec<(String, Config)>> {
    let configs = (0..).zip(&listed).map(|(place, it)| decide(place, &it.flags));
    let configs = configs.collect::<Result<Vec<_>>>()?;
    // Minimax does not usually deepen, and an orderer may ask for it.
    let deepens =
        listed.iter().zip(&configs).any(|(it, config)| it.is_crossed && config.settings.deepening);
    // MTD(f) and its kin keep leaves in the table unasked, which would pass for a gain of theirs.
    let is_unset =
        |config: &Config| config.table_bytes > 0 && config.settings.table_from_depth.is_none();
    let keeps_leaves =
        configs.iter().any(|it| is_unset(it) && it.settings.first_table_depth() == 0);
    let level = |(place, (mut it, mut config)): (u64, (Contender, Config))| {
        if deepens && it.is_crossed && !config.settings.deepening {
            it.flags.deepening = Some(true);
            config = decide(place, &it.flags)?;
        }
        if keeps_leaves && is_unset(&config) {
            config.settings = config.settings.table_from_depth(0);
        }
        Ok((it.name, config))
    };
    (0..).zip(listed.into_iter().zip(configs)).map(level).collect()
}

/// Each contender, followed by itself without each of its orderers. The table and deepening stay.
fn ablated(contenders: Vec<(String, Config)>) -> Result<Vec<(String, Config)>> {
    let (wholes, mut all) = (contenders.len(), Vec::new());
    for (name, whole) in contenders {
        all.push((name.clone(), whole.clone()));
        let members = if whole.order.0.len() > 1 { whole.order.0.len() } else { 0 };
        for left_out in 0..members {
            let mut config = whole.clone();
            let without = format!("without {}", config.order.0.remove(left_out).name);
            all.push((if wholes == 1 { without } else { format!("{name} {without}") }, config));
        }
    }
    refuse(
        all.len() == wholes,
        "--ablate",
        "needs a stack of orderers, such as --order table+killer+history",
    )?;
    limit_number(all.len()).map(|()| all)
}
