//! The command `solve`.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::retrograde;
use super::search::{self, Session, range_text};
use crate::cli::erased::any::AnyReport;
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, Status, refuse};
use crate::cli::io::claims::Claims;
use crate::cli::io::output::{Printer, tell};
use crate::cli::suite::reader::Suite;
use crate::setup::{Method, Purpose};
use crate::{Goal, Request};

/// After this time, a solve shows its bounds as they narrow.
const LONG_SOLVE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct SolveArgs {
    /// Find only who wins: the value is 1, 0 or -1
    #[arg(long)]
    weak: bool,
    /// Find the value of every move
    #[arg(long, conflicts_with = "multi-pv")]
    all_moves: bool,
    /// With --algorithm retrograde: keep all that was solved in this file, for --endings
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
    let session = Session { suite, ahead: VecDeque::new(), goal };
    session.run(&args.common, game, limits, printer, &mut |position, limits| {
        let started = Instant::now();
        let mut shown = (None, None);
        let show = &mut |&AnyReport { lower, upper, .. }: &AnyReport| {
            if let Some(range) = range_text(lower, upper)
                && std::mem::replace(&mut shown, (lower, upper)) != (lower, upper)
                && lower != upper
                && started.elapsed() >= LONG_SOLVE
            {
                tell(format_args!("after {:.1} s: {range}", started.elapsed().as_secs_f64()));
            }
        };
        engine.clear();
        // A position for solving has other keys than those in an endgame table.
        let mut for_solving = if config.endings.is_some() { None } else { position.for_solving() };
        let request = Request { progress: shows_bounds.then_some(show), ..Request::new(goal) };
        engine.run(for_solving.as_mut().unwrap_or(position), limits, request)
    })
}
