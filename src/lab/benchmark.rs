//! Contenders that are ready to be timed, and those of a declared game.

use std::collections::BTreeMap;
use std::fmt;
use std::hint::black_box;
use std::time::Duration;

use super::openings::{after_opening, opening};
use super::roster::Roster;
use super::trial::{Timed, search_afresh};
use crate::setup::flags::read_flags;
use crate::setup::numbers::positive;
use crate::setup::parts::Portable;
use crate::setup::{GameOption, InGame, Purpose, Setup, TreeShape};
use crate::{Engine, Error, Game, Limits, Options, Position, Score};

const USUAL_POSITIONS: u64 = 10;

/// One contender, ready to be timed: what [`Comparison::benchmarks`](super::Comparison::benchmarks) returns.
pub struct Benchmark<'a, P: Position, S> {
    name: String,
    engine: Box<dyn Engine<P, Score = S> + 'a>,
    positions: Vec<P>,
    limits: Limits,
}

impl<'a, P: Position + Clone, S: Score> Benchmark<'a, P, S> {
    pub(crate) fn new(
        name: &str,
        engine: Box<dyn Engine<P, Score = S> + 'a>,
        positions: &[P],
        limits: &Limits,
    ) -> Self {
        Self { name: name.into(), engine, positions: positions.to_vec(), limits: limits.clone() }
    }
}

impl<P: Position, S: Score> Benchmark<'_, P, S> {
    /// The contender's name.
    pub fn name(&self) -> String {
        self.name.clone()
    }

    /// The time of `rounds` searches of every position, measured in the same way as for a [`Run`](super::Run). The
    /// searcher is [cleared](crate::Searcher::clear) before each search, which is not timed.
    ///
    /// # Panics
    /// If a search fails, since a benchmark harness has no other way to report it.
    pub fn time(&mut self, rounds: u64) -> Duration {
        (0..rounds).map(|_| self.round().0).sum()
    }

    /// The number of searches in one round, for computing throughput.
    pub fn searches(&self) -> u64 {
        self.positions.len() as u64
    }

    /// The number of nodes in one round. This runs a round to count them.
    ///
    /// # Panics
    /// If a search fails.
    pub fn nodes(&mut self) -> u64 {
        self.round().1
    }

    fn round(&mut self) -> (Duration, u64) {
        let (mut total, mut nodes) = (Duration::ZERO, 0);
        for (trial, position) in (0..).zip(&mut self.positions) {
            match search_afresh(&mut *self.engine, trial, black_box(position), &self.limits) {
                Ok(Timed { report, time }) => {
                    total += time;
                    nodes += black_box(report).stats.nodes;
                }
                Err(cause) => panic!("{}", Error::of_contender(&self.name)(cause)),
            }
        }
        (total, nodes)
    }
}

impl<P: Position, S> fmt::Debug for Benchmark<'_, P, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Benchmark").field("name", &self.name).finish_non_exhaustive()
    }
}

/// The name of a game and a depth, with a benchmark of each contender there.
type Group<P, S> = (String, Vec<Benchmark<'static, P, S>>);

/// The flags of `compare` that say which positions are searched.
#[derive(Default)]
struct Sampling {
    position: Option<String>,
    trials: Option<u64>,
    /// The game's own options. A switch has an empty value.
    options: BTreeMap<String, String>,
}

impl<P, S> Game<P, S>
where
    P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static,
    S: Score,
{
    /// For each depth, a group's name and a benchmark of each contender that `compare` would take with these `flags`.
    /// With no flags, the contenders are all the game's orderers. [`bench_orderers`](crate::bench_orderers) hands the
    /// benchmarks to criterion.
    ///
    /// Each benchmark searches the first ten positions of that comparison. `--trials`, `--seed`, `--opening-plies`,
    /// `--position` and the game's own options choose other positions.
    ///
    /// # Errors
    /// If `compare` would refuse the flags.
    pub fn benchmarks(&self, depths: &[u16], flags: &str) -> Result<Vec<Group<P, S>>, Error> {
        let mut game = self.in_game()?;
        let (roster, sampling) =
            read(flags, &self.parts.description.options).map_err(Error::Setting)?;
        for GameOption { name, .. } in &self.parts.description.options {
            let Some(value) = sampling.options.get(name) else { continue };
            let changed = game.parts.with_option(&game.start, name, value);
            game.start =
                changed.map_err(|error| Error::Setting(format!("--{name} {value}: {error}")))?;
        }
        game.options = sampling.options.clone();
        let mut groups = Vec::new();
        for &depth in depths {
            let tree = TreeShape { height: depth, has_estimates: true, ..TreeShape::default() };
            let setup = Setup { tree: game.parts.seeded_tree.map(|_| tree), ..game.setup() };
            let (limits, seed) = (Limits::new().depth(depth), roster.shared.seed.unwrap_or(1));
            let positions = positions(&game, &sampling, &roster.shared, depth)?;
            let mut benchmarks = Vec::new();
            for (name, config) in
                roster.decide(setup, roster.listed(setup, false)?, &limits, seed)?
            {
                benchmarks.push(Benchmark::new(
                    &name,
                    game.parts.engine(&config)?,
                    &positions,
                    &limits,
                ));
            }
            groups.push((format!("{} depth {depth}", setup.game.name), benchmarks));
        }
        Ok(groups)
    }
}

fn read(flags: &str, options: &[GameOption]) -> Result<(Roster, Sampling), String> {
    let (mut roster, mut sampling) = (Roster::default(), Sampling::default());
    read_flags(flags, |name, value| {
        match (name, value) {
            ("position", Some(text)) => sampling.position = Some(text.into()),
            ("trials", Some(text)) => sampling.trials = Some(positive(text)?),
            ("file", _) => return Err("give such positions to `Comparison::benchmarks`".into()),
            _ if options.iter().any(|option| option.name == name) => {
                sampling.options.insert(name.into(), value.unwrap_or("").into());
            }
            _ => roster.set(name, value)?,
        }
        Ok(())
    })?;
    match roster.shared.limits {
        Some(_) => Err("a benchmark is limited by its depths alone".into()),
        None => Ok((roster, sampling)),
    }
}

fn positions<P: Portable, S: Score>(
    game: &InGame<P, S>,
    Sampling { position, trials, .. }: &Sampling,
    &Options { seed, opening_plies, .. }: &Options,
    depth: u16,
) -> Result<Vec<P>, Error> {
    let (parts, mut from) = (&game.parts, game.start.clone());
    if let Some(text) = position {
        let in_notation = parts.notation.as_ref().and_then(|(read, _)| read(&from, text).ok());
        from = in_notation.map_or_else(|| parts.move_names.play(&from, text).map(|it| it.0), Ok)?;
        if trials.is_none() && opening_plies.is_none() {
            return Ok(vec![from]);
        }
    }
    let plies =
        opening_plies.map_or(game.setup().opening_plies(Purpose::Compare), |it| it as usize);
    let sample = |trial: u64| {
        let seed = seed.unwrap_or(1).wrapping_add(trial);
        match (parts.seeded_tree, &parts.sampler) {
            (Some(tree), _) => tree(depth, seed),
            (None, Some(own)) => after_opening(&from, &own(&from, plies, seed), seed),
            (None, None) => Ok(opening(&from, plies, seed).0),
        }
    };
    (0..trials.unwrap_or(USUAL_POSITIONS)).map(sample).collect()
}

/// Benchmarks a [`Game`]'s orderers with criterion: a group for each depth.
///
/// ```no_run
/// use criterion::{Criterion, criterion_group, criterion_main};
/// use plyward::games::{kalah, othello};
///
/// fn orderers(criterion: &mut Criterion) {
///     plyward::bench_orderers!(criterion, kalah::game(), [6, 8]);
///     // Flags choose the contenders and the positions, as they do in `compare`.
///     plyward::bench_orderers!(criterion, othello::game(), [8], "--order auto --order table+game --opening-plies 20");
/// }
///
/// criterion_group!(benches, orderers);
/// criterion_main!(benches);
/// ```
///
/// The throughput is in searches, and each benchmark prints its nodes when it first runs. This is a
/// macro so that it uses your crate's own `criterion`, of whatever version.
///
/// # Panics
/// If the game's [benchmarks](Game::benchmarks) cannot be made, or a search fails.
#[macro_export]
macro_rules! bench_orderers {
    ($criterion:expr, $game:expr, $depths:expr $(,)?) => {
        $crate::bench_orderers!($criterion, $game, $depths, "")
    };
    ($criterion:expr, $game:expr, $depths:expr, $flags:expr $(,)?) => {
        for (name, benchmarks) in
            $game.benchmarks(&$depths, $flags).expect("no benchmark could be made")
        {
            let mut group = $criterion.benchmark_group(&name);
            // A round takes too long for samples that grow.
            group.sampling_mode(::criterion::SamplingMode::Flat);
            for mut benchmark in benchmarks {
                // Counting the nodes here would search for a benchmark that criterion leaves out.
                group.throughput(::criterion::Throughput::Elements(benchmark.searches()));
                let mut is_counted = false;
                group.bench_function(benchmark.name(), |timer| {
                    if !::std::mem::replace(&mut is_counted, true) {
                        ::std::eprintln!(
                            "\n{name}/{}: {} nodes",
                            benchmark.name(),
                            benchmark.nodes()
                        );
                    }
                    timer.iter_custom(|rounds| benchmark.time(rounds))
                });
            }
            group.finish();
        }
    };
}
