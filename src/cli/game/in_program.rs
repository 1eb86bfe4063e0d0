//! A declared game without the command line: its engine for a program, and its benchmarks.

use std::marker::PhantomData;
use std::sync::Arc;

use num_traits::NumCast;

use super::Game;
use super::any::AnyPosition;
use super::parts::{Parts, Portable, TypedEngine};
use super::typed::typed;
use super::variant::{AnyGame, Variant};
use crate::cli::commands::compare::contenders::ContenderArgs;
use crate::cli::commands::compare::lineup::{Lineup, MeasureArgs};
use crate::cli::commands::compare::sweep::Point;
use crate::cli::config::Config;
use crate::cli::config::defaults::{Purpose, USUAL_NODES};
use crate::cli::config::files::LearnedFile;
use crate::cli::config::flags::{self, GameArgs, LimitArgs, SearchFlags};
use crate::cli::failure::{Failure, refuse};
use crate::lab::Benchmark;
use crate::learn::Learnable;
use crate::score::holds_fractions;
use crate::{
    Engine, Error, IterationReport, Keyed, Level, Limits, Line, Position, Report, Score, Value,
};

/// The openings that one round of a benchmark searches.
const BENCHMARK_POSITIONS: u64 = 10;

type SendEngine<P, S> = Box<dyn Engine<P, Score = S> + Send>;
/// The name of a game and a depth, with a benchmark of each contender there.
type Group<P, S> = (String, Vec<Benchmark<'static, P, S>>);

impl<P, S> Game<P, S>
where
    P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static,
    S: Score,
{
    /// The engine that the command's `search` uses: the best table, ordering and algorithm for what
    /// the game has, under its own [defaults](Self::defaults). Keep it from one move to the next.
    ///
    /// ```
    /// use plyward::games::kalah::{Kalah, Stores};
    /// use plyward::{Limits, cli::Game};
    ///
    /// let mut engine = Game::keyed("kalah", Kalah::new(), Stores::new).indexed_moves().engine()?;
    /// let report = engine.search(&mut Kalah::new(), &Limits::new().depth(8))?;
    /// assert_eq!(report.best_move, Some(3));
    /// # Ok::<(), plyward::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the declaration has a fault, or there is no memory for the table.
    pub fn engine(self) -> Result<SendEngine<P, S>, Error> {
        self.engine_with("")
    }

    /// The same, with search flags as the command takes them, such as `--selective --threads 4` or
    /// `--level 3`. The limits are each search's own.
    ///
    /// With `--algorithm mcts` and integer scores, a report has its means only among its
    /// [`visits`](Report::visits).
    ///
    /// # Errors
    /// As for [`engine`](Self::engine), and where the command would refuse the flags.
    pub fn engine_with(self, flags: &str) -> Result<SendEngine<P, S>, Error> {
        let (game, parts) = self.erased_with_parts();
        engine(&parts, &config(&game, flags, None)?)
    }

    /// The same, with the text of a file that `learn` wrote, as `include_str!` embeds it. The engine is
    /// the one that `--learned` gives, and needs no file when it runs.
    ///
    /// ```
    /// use plyward::games::kalah::{Kalah, Stores};
    /// use plyward::{Limits, cli, learn::Learner};
    ///
    /// let text = Learner::new().games(100).run(&Kalah::new(), Stores::new)?.to_string();
    /// let mut engine = cli::games::kalah().engine_with_learned(&text, "--selective")?;
    /// assert!(engine.search(&mut Kalah::new(), &Limits::new().depth(4))?.best_move.is_some());
    /// # Ok::<(), plyward::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`engine_with`](Self::engine_with), and if the text was not learnt for this game.
    pub fn engine_with_learned(self, text: &str, flags: &str) -> Result<SendEngine<P, S>, Error>
    where
        P: Learnable + Keyed,
    {
        let (game, parts) = self.learnable().erased_with_parts();
        let file = LearnedFile { path: "(embedded)".into(), learned: text.parse()? };
        engine(&parts, &config(&game, flags, Some(file))?)
    }

    /// For each depth, a group's name and a benchmark of each contender that `compare` would take
    /// with these `flags`. With none, that is every orderer of the game. [`bench_orderers`](crate::bench_orderers)
    /// hands them to criterion.
    ///
    /// # Errors
    /// Where `compare` would refuse the flags.
    pub fn benchmarks(self, depths: &[u16], flags: &str) -> Result<Vec<Group<P, S>>, Error> {
        let (game, parts) = self.erased_with_parts();
        let mut groups = Vec::new();
        for &depth in depths {
            let (lineup, positions) = lineup(&game, depth, flags)?;
            let positions: Vec<P> = positions.iter().map(typed::<P, S>).cloned().collect();
            let limits = Limits::from(&lineup.limits);
            let mut benchmarks = Vec::new();
            for (name, config) in &lineup.contenders {
                benchmarks.push(Benchmark::new(name, engine(&parts, config)?, &positions, &limits));
            }
            groups.push((format!("{} depth {depth}", game.info.name), benchmarks));
        }
        Ok(groups)
    }
}

/// Benchmarks a [`cli::Game`](crate::cli::Game)'s orderers with criterion: a group for each depth, with
/// throughput in nodes.
///
/// ```no_run
/// use criterion::{Criterion, criterion_group, criterion_main};
///
/// fn orderers(criterion: &mut Criterion) {
///     plyward::bench_orderers!(criterion, plyward::cli::games::kalah(), [6, 8]);
///     // Flags choose the contenders, as they do in `compare`.
///     plyward::bench_orderers!(criterion, plyward::cli::games::othello(), [8], "--order auto --order table+game");
/// }
///
/// criterion_group!(benches, orderers);
/// criterion_main!(benches);
/// ```
///
/// It is a macro so that it uses your crate's own `criterion`, of whatever version.
///
/// # Panics
/// If the game's [benchmarks](crate::cli::Game::benchmarks) cannot be made, or a search fails.
#[macro_export]
macro_rules! bench_orderers {
    ($criterion:expr, $game:expr, $depths:expr $(,)?) => {
        $crate::bench_orderers!($criterion, $game, $depths, "")
    };
    ($criterion:expr, $game:expr, $depths:expr, $flags:expr $(,)?) => {
        for (name, benchmarks) in
            $game.benchmarks(&$depths, $flags).expect("no benchmark could be made")
        {
            let mut group = $criterion.benchmark_group(name);
            // A round takes too long for samples that grow.
            group.sampling_mode(::criterion::SamplingMode::Flat).sample_size(20);
            for mut benchmark in benchmarks {
                group.throughput(::criterion::Throughput::Elements(benchmark.nodes()));
                group.bench_function(benchmark.name(), |timer| {
                    timer.iter_custom(|rounds| benchmark.time(rounds))
                });
            }
            group.finish();
        }
    };
}

fn variant(game: &AnyGame, depth: Option<u16>) -> Result<Variant<'_>, Failure> {
    game.info.faults.first().cloned().map_or(Ok(()), Err)?;
    game.variant(&GameArgs::default(), depth)
}

fn parsed<T: clap::Args + clap::FromArgMatches>(text: &str) -> Result<T, Failure> {
    flags::words(text).and_then(flags::parse).map_err(Failure::Message)
}

/// The limits are read only to say where they belong.
#[derive(clap::Args)]
struct EngineFlags {
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    limits: LimitArgs,
}

fn config(game: &AnyGame, flags: &str, embedded: Option<LearnedFile>) -> Result<Config, Failure> {
    let EngineFlags { mut search, limits } = parsed(flags)?;
    let because = "is not the engine's: give each search its own `Limits`";
    refuse(limits.is_given(), "a limit such as --depth", because)?;
    if let Some(file) = embedded {
        let named = search.switches.learned.replace(file);
        refuse(named.is_some(), "--learned", "cannot go with an embedded evaluator")?;
    }
    // The limits are not known yet. What suits a limit on effort suits a depth too.
    let limits = LimitArgs { nodes: Some(USUAL_NODES), ..LimitArgs::default() };
    Config::new(&variant(game, None)?, Purpose::Search, &search, &limits, 1)
}

fn lineup(game: &AnyGame, depth: u16, flags: &str) -> Result<(Lineup, Vec<AnyPosition>), Failure> {
    let game = variant(game, Some(depth))?;
    let limits = LimitArgs { depth: Some(depth), ..LimitArgs::default() };
    let point =
        Point { value: None, game: game.args.clone(), limits, opening_plies: None, change: None };
    let contenders: ContenderArgs = parsed(flags)?;
    let lineup = Lineup::new(&game, &point, &contenders, true, &MeasureArgs::default())?;
    let plies = game.defaults(Purpose::Compare).opening_plies.unwrap_or(0) as usize;
    let position = |seed| Ok(game.sample(&game.start, plies, seed)?.position);
    Ok((lineup, (1..=BENCHMARK_POSITIONS).map(position).collect::<Result<_, Failure>>()?))
}

fn engine<P: Portable, S: Score>(
    parts: &Arc<Parts<P, S>>,
    config: &Config,
) -> Result<SendEngine<P, S>, Error> {
    Ok(match parts.engine(config)? {
        TypedEngine::Searcher(engine) => at_level(engine, config)?,
        TypedEngine::Averaging(engine) => {
            Box::new(InScores(at_level(engine, config)?, PhantomData))
        }
    })
}

fn at_level<P: Portable, S: Score>(
    engine: SendEngine<P, S>,
    config: &Config,
) -> Result<SendEngine<P, S>, Error> {
    let Some(level) = config.level else { return Ok(engine) };
    Ok(Box::new(Level::new(engine, level)?.seed(config.seed)))
}

/// Reports means in the game's own type of score. An integer cannot hold one, so it is then left out.
struct InScores<P, S>(SendEngine<P, f64>, PhantomData<S>);

impl<P: Position, S: Score> Engine<P> for InScores<P, S> {
    type Score = S;

    fn search(&mut self, position: &mut P, limits: &Limits) -> Result<Report<P::Move, S>, Error> {
        let value = |value: Value<f64>| match value {
            Value::Win(plies) => Some(Value::Win(plies)),
            Value::Loss(plies) => Some(Value::Loss(plies)),
            Value::Score(mean) if holds_fractions::<S>() => NumCast::from(mean).map(Value::Score),
            Value::Score(_) => None,
        };
        let lines = |lines: Vec<Line<P::Move, f64>>| -> Vec<_> {
            let line = |line: Line<_, _>| {
                Some(Line { value: value(line.value)?, bound: line.bound, pv: line.pv })
            };
            lines.into_iter().map_while(line).collect()
        };
        let found = self.0.search(position, limits)?;
        let mut iterations = Vec::new();
        for IterationReport { depth, lines: own, stats, branching, elapsed } in found.iterations {
            iterations.push(IterationReport {
                depth,
                lines: lines(own),
                stats,
                branching,
                elapsed,
            });
        }
        iterations.retain(|iteration| !iteration.lines.is_empty());
        Ok(Report {
            value: found.value.and_then(value),
            bound: found.bound,
            lower: found.lower.and_then(value),
            upper: found.upper.and_then(value),
            pv: found.pv,
            depth: found.depth,
            proven: found.proven,
            lines: lines(found.lines),
            iterations,
            visits: found.visits,
            stats: found.stats,
            elapsed: found.elapsed,
            ..Report::unsearched(found.best_move, found.stop)
        })
    }
    fn clear(&mut self) {
        self.0.clear();
    }
    fn trial_start(&mut self, trial: u64) {
        self.0.trial_start(trial);
    }
    fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32)) {
        self.0.for_each_weight(visit);
    }
    fn is_exact(&self) -> bool {
        self.0.is_exact()
    }
    fn runs_on_one_thread(&self) -> bool {
        self.0.runs_on_one_thread()
    }
}
