//! The line-up of one comparison: its contenders, limits and oracles, fully decided.

use super::Args;
use super::sweep::{Change, Point};
use crate::cli::args::numbers::plies;
use crate::cli::erased::any::AnyPosition;
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, fail, refuse};
use crate::cli::io::interrupt;
use crate::lab::comparison::{self, Baseline, Build, Comparison};
use crate::lab::roster::Contender;
use crate::number::Number;
use crate::setup::{Config, Purpose, textbook};
use crate::{Error, Limits, MAX_PLY, Options, Report, Stop};

/// What to measure beside the cost.
#[derive(clap::Args, Default)]
pub struct MeasureArgs {
    /// Split each cost into wasted work and proofs, and say why contenders differ
    #[arg(long)]
    explain: bool,
    /// Report how often the move found is a best move, according to a search to DEPTH [default: to the end]
    #[arg(long, value_name = "DEPTH", value_parser = plies)]
    accuracy: Option<Option<u16>>,
    /// Leave out the column × minimal
    #[arg(long)]
    no_minimal: bool,
    /// Measure the whole minimal tree of every position instead of a sample. This may take far longer than the contenders
    #[arg(long, conflicts_with = "no_minimal")]
    pub exact_minimal: bool,
}

/// The uncounted work of an oracle orderer is about that of so many searches without any ordering.
const ORACLE_PRICE: u64 = 4;

/// What some searches took.
pub struct Work {
    /// Their nodes and ordering evaluations.
    pub nodes: u64,
    /// Whether all ended in a proof.
    pub is_proven: bool,
    /// Whether a limit other than the depth ended any.
    pub is_cut_short: bool,
}

pub struct Lineup {
    pub contenders: Vec<(String, Config)>,
    pub limits: Limits,
    /// The width, if Knuth's formula gives the minimal tree.
    pub uniform_width: Option<u32>,
    /// Otherwise, the search whose evaluations are the minimal tree's. It is run only on a given
    /// tree, as in a game [`Minimal`](super::minimal::Minimal) finds its count far sooner.
    pub perfect: Option<Config>,
    pub explains: bool,
    /// The search that gives every move its true value, and its depth.
    pub judge: Option<(u16, Config)>,
}

impl Lineup {
    pub fn new(args: &Args, game: &Variant<'_>, point: &Point, samples: bool) -> Result<Self> {
        let (setup, roster, measures) = (game.setup(), args.contenders.roster(), &args.measures);
        let limits = setup.limits(Purpose::Compare, &Options::new(), &point.limits)?;
        let sweeps_table = point.change.as_ref().is_some_and(Change::sets_every_table);
        let mut listed = roster.listed(setup, sweeps_table)?;
        point.change.iter().try_for_each(|change| apply(change, &mut listed))?;
        if !samples {
            game.refuse_ignored_seed(listed.iter().filter_map(|it| it.flags.order.as_ref()))?;
        }
        listed.iter().for_each(|it| game.note_blind_orderer(&it.flags));
        let contenders = roster.decide(setup, listed, &limits, game.args.seed())?;
        if measures.explain {
            refuse_unexplainable(&contenders, &limits)?;
        }

        // With dice, no one order of the moves gives a smallest tree.
        let has_minimal = !measures.no_minimal && !game.has_chance();
        let uniform_width =
            game.trees.as_ref().filter(|_| has_minimal).and_then(|it| it.uniform_width);
        let oracle = contenders.first().map(|(_, config)| config.evaluating()).unwrap_or_default();
        let perfect = oracle.clone().order("perfect");
        let perfect = (uniform_width.is_none() && has_minimal && !limits.limits_effort())
            .then(|| setup.decide(&perfect, &textbook(), Some(&limits), 0));
        let judge = measures.accuracy.map(|depth| judge(game, oracle, depth, &limits));
        let (perfect, judge) = (perfect.transpose()?, judge.transpose()?);
        Ok(Self { contenders, limits, uniform_width, perfect, explains: measures.explain, judge })
    }

    pub fn comparison<'a>(&'a self, game: &'a Variant<'_>) -> Comparison<'a, AnyPosition, Number> {
        let build = |config: &'a Config| -> Build<'a, AnyPosition, Number> {
            Box::new(move || Ok(game.engine(config)?))
        };
        let mut comparison = Comparison::new(self.limits.clone().stop_on(interrupt::handle()));
        for (name, config) in &self.contenders {
            let first = &self.contenders[0].1;
            comparison.contenders.push(comparison::ComparisonContender {
                name: name.clone(),
                build: build(config),
                is_explained: self.explains,
                has_other_evaluator: config.evaluator != first.evaluator
                    || config.learned != first.learned,
            });
        }
        comparison.judge = self.judge.as_ref().map(|(depth, config)| (*depth, build(config)));
        comparison.baseline = match (self.uniform_width, &self.perfect) {
            (Some(width), _) => Baseline::Uniform(width),
            (None, Some(config)) if game.trees.is_some() => Baseline::Perfect(build(config)),
            (None, _) => Baseline::None,
        };
        comparison
    }

    /// What all contenders take on these positions, to plan a comparison by. Each searches on one
    /// thread, so that the counts are repeatable. They share the nodes of `limits`.
    pub fn work(
        &self,
        game: &Variant<'_>,
        positions: &mut [AnyPosition],
        limits: &Limits,
        most_table_bytes: usize,
    ) -> Result<Work> {
        let limits = limits.clone().stop_on(interrupt::handle());
        let mut work = Work { nodes: 0, is_proven: true, is_cut_short: false };
        for (name, config) in &self.contenders {
            let blame = Error::of_contender(name);
            for position in &mut *positions {
                let nodes = limits.nodes.map(|nodes| nodes.saturating_sub(work.nodes).max(1));
                let limits = Limits { nodes, ..limits.clone() };
                let mut search = |config: &Config| {
                    let table_bytes = config.table_bytes.min(most_table_bytes);
                    let config = Config { threads: 1, table_bytes, ..config.clone() };
                    game.engine(&config).and_then(|mut it| it.search(position, &limits))
                };
                let Report { stats, proven, stop, .. } = search(config).map_err(&blame)?;
                work.nodes += stats.nodes + stats.ordering_evaluations;
                work.is_proven &= proven;
                work.is_cut_short |= matches!(stop, Stop::Nodes | Stop::Time | Stop::Requested);
                if stats.used_oracle {
                    let plain =
                        game.setup().decide(&config.evaluating(), &textbook(), Some(&limits), 0)?;
                    work.nodes += ORACLE_PRICE * search(&plain).map_err(&blame)?.stats.nodes;
                }
            }
        }
        Ok(work)
    }
}

fn refuse_unexplainable(contenders: &[(String, Config)], limits: &Limits) -> Result<()> {
    if contenders.iter().any(|(_, config)| config.threads > 1) {
        return fail("--explain follows one thread, and cannot go with --threads");
    }
    if limits.time.is_some() {
        return fail(
            "--explain slows a search, so limit it by --depth or --nodes and not by --time",
        );
    }
    contenders.iter().try_for_each(|(_, Config { method, .. })| {
        let because = format!("knows the proofs of alpha-beta, and not those of {method}");
        refuse(method.alpha_beta().is_none(), "--explain", because)
    })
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

/// An exact search of every move, to `depth` or to the end.
fn judge(
    game: &Variant<'_>,
    flags: Options,
    depth: Option<u16>,
    limits: &Limits,
) -> Result<(u16, Config)> {
    let because = "needs the depth that counts as the truth, such as --accuracy 10; 1000 means the end of the game";
    refuse(depth.is_none() && limits.is_given() && game.trees.is_none(), "--accuracy", because)?;
    let (setup, flags) = (game.setup(), flags.multi_pv(usize::MAX));
    if game.trees.is_none() {
        return Ok((depth.unwrap_or(MAX_PLY), setup.exact(&flags)?));
    }
    // A tree has no transpositions to repay a table.
    let limits = setup.limits(Purpose::Compare, &flags, &Limits { depth, ..Limits::new() })?;
    Ok((limits.depth.unwrap_or(MAX_PLY), setup.decide(&flags, &textbook(), Some(&limits), 0)?))
}
