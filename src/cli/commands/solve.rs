//! The command `solve`.

use std::cell::Cell;
use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::search::{self, Session, range_text};
use super::{cycles, retrograde};
use crate::cli::erased::any::{AnyPosition, AnyReport};
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, Status, refuse};
use crate::cli::io::claims::Claims;
use crate::cli::io::output::{Printer, tell};
use crate::cli::suite::reader::Suite;
use crate::setup::{Method, Purpose};
use crate::{Goal, Limits, Request, Stop};

/// After this time, a solve shows its bounds as they narrow.
const LONG_SOLVE: Duration = Duration::from_secs(1);
/// Each further line waits until the solve has run this many times as long, so an hour gives about 20 lines.
const INTERVAL_GROWTH: f64 = 1.5;

#[derive(clap::Args)]
pub struct SolveArgs {
    /// Find only who wins: the value is 1, 0 or -1
    #[arg(long)]
    weak: bool,
    /// Find the value of every move
    #[arg(long, conflicts_with = "multi-pv")]
    all_moves: bool,
    /// With --algorithm retrograde: save every solved position in this file, for --endings
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    #[command(flatten)]
    pub common: search::Args,
}

impl SolveArgs {
    pub fn claim(&self, claims: &mut Claims) -> Result<()> {
        self.save.iter().try_for_each(|file| claims.write("--save", file))
    }

    pub fn goal(&self) -> Goal {
        if self.weak { Goal::SolveWeakly } else { Goal::Solve }
    }

    /// How many moves are to get a value, if that was said.
    pub fn lines(&self) -> Option<usize> {
        if self.all_moves { Some(usize::MAX) } else { self.common.search.options.multi_pv }
    }
}

pub fn run(args: &SolveArgs, game: &Variant<'_>, printer: &mut Printer) -> Result<Status> {
    let flags = &args.common.search.options;
    let defaults = game.info.defaults_for("solve");
    if flags.algorithm.or_else(|| defaults?.algorithm) == Some(Method::Retrograde) {
        return retrograde::run(args, game, printer);
    }
    refuse(args.save.is_some(), "--save", "needs --algorithm retrograde")?;
    refuse(flags.deeper_hits, "--deeper-hits", "is how solve always works")?;
    let (mut config, limits) = game.plan(Purpose::Solve, &args.common.search)?;
    config.settings.multi_pv = args.lines().unwrap_or(1);
    let suite = Suite::open(game)?;
    let shows_bounds = printer.is_for_people() && !suite.is_file();
    let (mut engine, goal) = (game.engine(&config)?, args.goal());
    let has_cycles = cycles::are_likely(game);
    let may_analyse = has_cycles
        && flags.algorithm.is_none()
        && config.endings.is_none()
        && !retrograde::has_search_flags(args, game);
    let advice = Cell::new(cycles::advice(game).filter(|_| printer.is_for_people()));
    let advise = || advice.take().into_iter().for_each(tell);
    let session = Session { suite, ahead: VecDeque::new(), goal };
    session.run(&args.common, game, limits, printer, &mut |position, limits| {
        engine.clear();
        let mut progress = Progress::new();
        let mut search = |position: &mut AnyPosition, limits: &Limits| {
            let show = &mut |so_far: &AnyReport| {
                if progress.show(so_far) && has_cycles {
                    advise();
                }
            };
            // A position for solving has other keys than those in an endgame table.
            let mut for_solving =
                if config.endings.is_some() { None } else { position.for_solving() };
            let request = Request { progress: shows_bounds.then_some(show), ..Request::new(goal) };
            engine.run(for_solving.as_mut().unwrap_or(position), limits, request)
        };
        let report = if may_analyse {
            cycles::solve(args, game, &config.evaluator, position, limits, &advice, &mut search)?
        } else {
            search(position, limits)?
        };
        if !report.proven && (has_cycles || report.stop == Stop::MaxPly) {
            advise();
        }
        Ok(report)
    })
}

/// Shows the bounds of a long solve as they narrow, at ever longer intervals.
struct Progress {
    started: Instant,
    /// No line is shown before this much time has passed.
    due: Duration,
    shown: Option<String>,
}

impl Progress {
    fn new() -> Self {
        Self { started: Instant::now(), due: LONG_SOLVE, shown: None }
    }

    /// Returns whether it printed a line.
    fn show(&mut self, &AnyReport { lower, upper, .. }: &AnyReport) -> bool {
        let elapsed = self.started.elapsed();
        if elapsed < self.due || lower == upper {
            return false;
        }
        let Some(range) = range_text(lower, upper).filter(|it| Some(it) != self.shown.as_ref())
        else {
            return false;
        };
        tell(format_args!("after {:.1} s: {range}", elapsed.as_secs_f64()));
        (self.due, self.shown) = (elapsed.mul_f64(INTERVAL_GROWTH), Some(range));
        true
    }
}
