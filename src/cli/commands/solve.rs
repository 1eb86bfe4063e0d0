//! The command `solve`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::retrograde;
use super::search::{self, Session, range_text};
use crate::cli::config::Config;
use crate::cli::config::defaults::Purpose;
use crate::cli::config::flags::Method;
use crate::cli::failure::{Result, Status, refuse};
use crate::cli::game::variant::Variant;
use crate::cli::io::claims::Claims;
use crate::cli::io::output::{Printer, tell};
use crate::cli::io::suite::reader::Suite;
use crate::search::Goal;

/// Unless its size is given, the table starts at the first and grows to the second.
const TABLE_BYTES: [usize; 2] = [1 << 20, 1 << 30];
/// After this time, a solve shows its bounds as they narrow.
const LONG_SOLVE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct SolveArgs {
    /// Find only who wins: the value is 1, 0 or -1
    #[arg(long)]
    weak: bool,
    /// Find the value of every move
    #[arg(long, conflicts_with = "multi_pv")]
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
        if self.all_moves { Some(usize::MAX) } else { self.common.search.flags.switches.multi_pv }
    }
}

pub fn run(args: &SolveArgs, game: &Variant<'_>, printer: &mut Printer) -> Result<Status> {
    let flags = &args.common.search.flags;
    let usual = game.layers.get("solve").map(|layer| &layer.flags);
    if flags.algorithm.or_else(|| usual?.algorithm) == Some(Method::Retrograde) {
        return retrograde::run(args, game, printer);
    }
    refuse(args.save.is_some(), "--save", "needs --algorithm retrograde")?;
    refuse(flags.switches.deeper_hits, "--deeper-hits", "is how solve always works")?;
    let (mut config, limits) = Config::plan(game, Purpose::Solve, &args.common.search)?;
    config.settings.multi_pv = args.lines().unwrap_or(1);
    let is_sized = flags.table.or_else(|| usual?.table).is_some();
    if !is_sized && config.table_bytes > 0 && config.method.alpha_beta().is_some() {
        let [first, most] = TABLE_BYTES;
        config.table_grows_to = most.max(config.table_bytes);
        config.table_bytes = first;
    }
    let suite = Suite::open(game)?;
    let shows_bounds = printer.is_for_people() && !suite.is_file();
    let (mut engine, goal) = (game.engine(&config)?, args.goal());
    Session::new(suite, goal).run(&args.common, game, limits, printer, &mut |position, limits| {
        let started = Instant::now();
        let show = &mut |lower, upper| {
            if let Some(range) = range_text(lower, upper)
                && shows_bounds
                && lower != upper
                && started.elapsed() >= LONG_SOLVE
            {
                tell(format_args!("after {:.1} s: {range}", started.elapsed().as_secs_f64()));
            }
        };
        engine.clear();
        // A position for solving has other keys than those in an endgame table.
        let mut for_solving = if config.endings.is_some() { None } else { position.for_solving() };
        engine.solve(for_solving.as_mut().unwrap_or(position), limits, goal, show)
    })
}
