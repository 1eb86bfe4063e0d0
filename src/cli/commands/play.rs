//! The command `play`.

use std::io;

use crate::cli::args::GameArgs;
use crate::cli::args::numbers::game_clock;
use crate::cli::args::search::SearchArgs;
use crate::cli::erased::any::{AnyMove, AnyPosition};
use crate::cli::erased::notation::MOVES;
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, Status, refuse};
use crate::cli::formats::line_text;
use crate::cli::io::files::is_standard;
use crate::cli::io::output::tell;
use crate::cli::suite::reader::Suite;
use crate::play::Play;
use crate::setup::Purpose;
use crate::{Engine, GameClock, random_seed};

#[derive(clap::Args)]
pub struct Args {
    /// Let the engine move first
    #[arg(long)]
    engine_first: bool,
    /// Give each side a clock: 5m, 5m+2s with an increment, or 40/90m for 90 minutes every 40 moves
    #[arg(long, value_parser = game_clock)]
    clock: Option<GameClock>,
    #[command(flatten)]
    pub search: SearchArgs,
}

pub fn run(args: &Args, game: Variant<'_>) -> Result<Status> {
    let options = &args.search.options;
    refuse(
        game.args.file.as_deref().is_some_and(is_standard),
        "--file -",
        "would take the input that your moves come from",
    )?;
    refuse(options.multi_pv.is_some(), "--multi-pv", "has no use in play")?;
    refuse(options.deeper_hits, "--deeper-hits", "is how play always works")?;
    let mut search = args.search.clone();
    search.options.level.get_or_insert(10);
    search.limits.game_clock = args.clock;
    // In a family of trees, another seed would name another tree.
    let picks_seed = game.args.seed.is_none() && !game.is_seeded();
    let seed = if picks_seed { random_seed() } else { game.args.seed() };
    let game = &Variant { args: GameArgs { seed: Some(seed), ..game.args }, ..game };
    let (config, limits) = game.plan(Purpose::Play, &search)?;
    let mut engine = game.player(&config)?;
    let mut position = Suite::single(game)?.position;
    // Bad settings should be refused now, and not after the first move has been typed.
    engine.search(&mut position, &limits.clone().nodes(0))?;
    if picks_seed {
        tell(format_args!("This is game {seed}: --seed {seed} plays it again."));
    }
    Play::new(limits).seed(seed).engine_first(args.engine_first).notation(MOVES.read).run_drawn(
        position,
        draw,
        &mut engine,
        io::stdin().lock(),
        io::stdout(),
    )?;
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
