//! The command `play`.

use std::io;
use std::time::Duration;

use crate::GameClock;
use crate::cli::config::Config;
use crate::cli::config::defaults::Purpose;
use crate::cli::config::flags::SearchArgs;
use crate::cli::failure::{Result, Status, refuse};
use crate::cli::game::any::{AnyMove, AnyPosition};
use crate::cli::game::variant::Variant;
use crate::cli::io::files::is_standard;
use crate::cli::io::numbers::game_clock;
use crate::cli::io::output::tell;
use crate::cli::io::suite::moves::line_text;
use crate::cli::io::suite::notation::read_move;
use crate::cli::io::suite::reader::Suite;
use crate::play::Play;

#[derive(clap::Args)]
pub struct Args {
    /// Let the engine move first
    #[arg(long)]
    engine_first: bool,
    /// Give each side a clock: 5m, with an increment 5m+2s, or 40/90m for every 40 moves
    #[arg(long, value_parser = game_clock)]
    clock: Option<GameClock>,
    #[command(flatten)]
    pub search: SearchArgs,
}

pub fn run(args: &Args, game: &Variant<'_>) -> Result<Status> {
    let switches = &args.search.flags.switches;
    refuse(
        game.args.file.as_deref().is_some_and(is_standard),
        "--file -",
        "would take the input that your moves come from",
    )?;
    refuse(switches.multi_pv.is_some(), "--multi-pv", "has no use in play")?;
    refuse(switches.deeper_hits, "--deeper-hits", "is how play always works")?;
    let mut search = args.search.clone();
    if args.clock.is_some() && !search.limits.is_given() {
        // The clock takes the place of the usual limits, and the search is set up as for a time.
        search.limits.time = Some(Duration::MAX);
    }
    let (config, mut limits) = Config::plan(game, Purpose::Play, &search)?;
    limits.game_clock = args.clock;
    let mut engine = game.player(&config)?;
    let mut position = Suite::single(game)?.position;
    // Bad settings should be refused now, and not after the first move has been typed.
    engine.search(&mut position, &limits.clone().nodes(0))?;
    if game.has_chance() && game.args.seed.is_none() {
        tell("note: the dice fall alike in every game, unless you give another --seed");
    }
    Play::new(limits)
        .seed(game.args.seed())
        .engine_first(args.engine_first)
        .notation(read_move)
        .run_drawn(position, draw, &mut *engine, io::stdin().lock(), io::stdout())?;
    Ok(Status::Done)
}

/// A game that has no drawing is shown as the moves played.
fn draw(position: &AnyPosition, played: &[&AnyMove]) -> String {
    position.drawing().unwrap_or_else(|| match played {
        [] => "No moves yet. (To see a board here, implement `Display` and call `Game::drawing`.)"
            .into(),
        _ => format!("Moves so far: {}", line_text(played)),
    })
}
