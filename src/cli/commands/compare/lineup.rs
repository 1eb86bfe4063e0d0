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
use crate::{Limits, MAX_PLY, Options};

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
    pub limits: Limits,
    /// The minimal tree comes from Knuth's formula, or from a search with the perfect orderer.
    pub uniform_width: Option<u32>,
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
            (None, Some(config)) => Baseline::Perfect(build(config)),
            (None, None) => Baseline::None,
        };
        comparison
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
