//! The line-up of one comparison: its contenders, limits and yardsticks, fully decided.

use super::contenders::{Contender, ContenderArgs, limit_number};
use super::sweep::{Change, Point};
use crate::cli::config::Config;
use crate::cli::config::defaults::{Purpose, textbook};
use crate::cli::config::files::WeightsFile;
use crate::cli::config::flags::{LimitArgs, Method, SearchFlags, Switches};
use crate::cli::config::order::Order;
use crate::cli::failure::{Result, fail, refuse};
use crate::cli::game::any::AnyPosition;
use crate::cli::game::variant::Variant;
use crate::cli::io::interrupt;
use crate::cli::io::numbers::plies;
use crate::lab::comparison::{self, Baseline, Build, Comparison, Watch};
use crate::number::Number;
use crate::search::Goal;
use crate::{Error, Limits, MAX_PLY};

/// What to measure beside the cost.
#[derive(clap::Args, Default)]
pub struct MeasureArgs {
    /// Split each cost into wasted work and proofs, and say why contenders differ
    #[arg(long)]
    explain: bool,
    /// Report how often the move found is truly best, by a search to DEPTH [default: to the end]
    #[arg(long, value_name = "DEPTH", value_parser = plies)]
    accuracy: Option<Option<u16>>,
    /// Do not measure the minimal tree, which is slow where the perfect orderer has to find it
    #[arg(long)]
    no_minimal: bool,
}

pub struct Lineup {
    pub contenders: Vec<(String, Config)>,
    pub limits: LimitArgs,
    /// The minimal tree comes from Knuth's formula, or from a search with the perfect orderer.
    pub uniform_width: Option<u32>,
    pub perfect: Option<Config>,
    pub explains: bool,
    /// The search that gives every move its true value, and its depth.
    pub judge: Option<(u16, Config)>,
}

impl Lineup {
    pub fn new(
        game: &Variant<'_>,
        point: &Point,
        args: &ContenderArgs,
        samples: bool,
        measures: &MeasureArgs,
    ) -> Result<Self> {
        let limits = game.limits(Purpose::Compare, &SearchFlags::default(), &point.limits)?;
        let sweeps_table = point.change.as_ref().is_some_and(Change::sets_every_table);
        let mut listed = args.contenders(game, sweeps_table)?;
        point.change.iter().try_for_each(|change| apply(change, &mut listed))?;
        if !samples {
            game.refuse_idle_seed(listed.iter().filter_map(|it| it.flags.order.as_ref()))?;
        }
        let mut contenders = alike(listed, &|place, flags| {
            Config::new(
                game,
                Purpose::Compare,
                flags,
                &limits,
                game.args.seed().wrapping_add(place),
            )
        })?;
        if args.ablate {
            contenders = ablated(contenders)?;
        }
        for (_, config) in &mut contenders {
            let has_weights =
                game.start.position.has_weights(&config.order).map_err(Error::Setting)?;
            // Weights that all share are for those that have any.
            config.weights.take_if(|_| !has_weights);
            refuse(
                measures.explain && config.threads > 1,
                "--explain",
                "follows one thread, and cannot go with --threads",
            )?;
        }
        let is_idle = |file: &WeightsFile| {
            let mut used = contenders.iter().filter_map(|(_, config)| config.weights.as_ref());
            used.all(|used| used.path != file.path)
        };
        let has_idle =
            args.all_flags().iter().filter_map(|it| it.switches.weights.as_ref()).any(is_idle);
        refuse(has_idle, "--weights", "is for an orderer with weights, such as auto")?;
        let is_timed = limits.time.is_some();
        refuse(
            measures.explain && is_timed,
            "--explain",
            "slows a search, so limit it by --depth or --nodes and not by --time",
        )?;

        let other =
            contenders.iter().map(|(_, config)| config.method).find(|it| it.alpha_beta().is_none());
        if let Some(other) = other
            && measures.explain
        {
            return fail(format_args!(
                "--explain knows the proofs of alpha-beta, and not those of {other}"
            ));
        }

        // With dice, no one order of the moves gives a smallest tree.
        let has_minimal = !measures.no_minimal && !game.has_chance();
        let uniform_width = if has_minimal {
            game.trees.as_ref().and_then(|trees| trees.uniform_width)
        } else {
            None
        };
        let yardstick =
            contenders.first().map(|(_, config)| config.evaluating()).unwrap_or_default();
        let perfect = SearchFlags { order: Some(Order::of(["perfect"])), ..yardstick.clone() };
        let perfect = (uniform_width.is_none() && has_minimal && !limits.limits_effort())
            .then(|| Config::decide(game, &perfect, &textbook(), &limits, 0));
        let judge = measures.accuracy.map(|depth| judge(game, yardstick, depth, &limits));
        let (perfect, judge) = (perfect.transpose()?, judge.transpose()?);
        Ok(Self { contenders, limits, uniform_width, perfect, explains: measures.explain, judge })
    }

    pub fn comparison<'a>(&'a self, game: &'a Variant<'_>) -> Comparison<'a, AnyPosition, Number> {
        let build = |config: &'a Config| -> Build<'a, AnyPosition, Number> {
            Box::new(move || Ok(game.engine(config)?))
        };
        let watch = |config: &'a Config| -> Watch<'a, AnyPosition, Number> {
            Box::new(move |trial, position, limits, observer| {
                let mut engine = game.engine(config)?;
                engine.clear();
                engine.trial_start(trial);
                engine.run(position, limits, Goal::Search, Some(observer))
            })
        };
        let mut comparison =
            Comparison::new(Limits::from(&self.limits).stop_on(interrupt::handle()));
        for (name, config) in &self.contenders {
            let first = &self.contenders[0].1;
            comparison.contenders.push(comparison::Contender {
                name: name.clone(),
                build: build(config),
                watch: self.explains.then(|| watch(config)),
                has_other_evaluator: config.evaluator != first.evaluator
                    || config.learned != first.learned,
            });
        }
        comparison.judge = self.judge.as_ref().map(|(depth, config)| (*depth, build(config)));
        comparison.baseline = match (self.uniform_width, &self.perfect) {
            (Some(width), _) => Baseline::Uniform(width),
            (None, Some(config)) => Baseline::Perfect(build(config)),
            (None, None) => Baseline::None,
        };
        comparison
    }
}

fn apply(change: &Change, listed: &mut [Contender]) -> Result<()> {
    let takers =
        listed.iter_mut().map(|it| change.apply(&it.name, &mut it.flags)).filter(|&took| took);
    match (takers.count(), &change.contender) {
        (0, Some(name)) if listed.iter().all(|it| it.name != *name) => {
            let names: Vec<&str> = listed.iter().map(|it| it.name.as_str()).collect();
            fail(format_args!(
                "--sweep is for {name:?}, but the contenders are: {}",
                names.join(", ")
            ))
        }
        (0, _) => fail(
            "--sweep sets a parameter that has a flag of its own too, or that of an orderer which no contender has",
        ),
        _ => Ok(()),
    }
}

/// Decides each contender, so that none differs from the others in what no flag asked for.
fn alike(
    listed: Vec<Contender>,
    decide: &dyn Fn(u64, &SearchFlags) -> Result<Config>,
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
            it.flags.switches.deepening = true;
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

/// An exact search of every move, to `depth` or to the end.
fn judge(
    game: &Variant<'_>,
    mut flags: SearchFlags,
    depth: Option<u16>,
    limits: &LimitArgs,
) -> Result<(u16, Config)> {
    let because = "needs the depth that counts as the truth, such as --accuracy 10; 1000 means the end of the game";
    refuse(depth.is_none() && limits.is_given() && game.trees.is_none(), "--accuracy", because)?;
    let mut limits = LimitArgs { depth, ..LimitArgs::default() };
    // A tree has no transpositions to repay a table.
    let mut usual = textbook();
    if game.trees.is_some() {
        limits = game.limits(Purpose::Compare, &flags, &limits)?;
    } else {
        usual = game.defaults(Purpose::Search).flags;
        usual.algorithm = Some(Method::PVS);
        usual.switches = Switches { deepening: usual.switches.deepening, ..Switches::default() };
    }
    flags.switches.multi_pv = Some(usize::MAX);
    Ok((limits.depth.unwrap_or(MAX_PLY), Config::decide(game, &flags, &usual, &limits, 0)?))
}
