//! `plyward play`

use std::io;
use std::path::Path;

use plyward::play::Play;

use super::search::SearchArgs;
use crate::engine::{self, Defaults, Recipe};
use crate::failure::{Result, Status, refuse};
use crate::games::{Game, Task};
use crate::suite::Suite;

#[derive(clap::Args)]
pub struct Args {
    /// Let the engine move first
    #[arg(long)]
    engine_first: bool,
    #[command(flatten)]
    search: SearchArgs,
}

pub fn run(args: &Args) -> Result<Status> {
    let SearchArgs { game, limits, method } = &args.search;
    refuse(
        game.file.as_deref() == Some(Path::new("-")),
        "--file -",
        "would take the input that your moves come from",
    )?;
    refuse(method.switches.multi_pv.is_some(), "--multi-pv", "has no use in play")?;
    refuse(method.switches.deeper_hits, "--deeper-hits", "is how play always works")?;
    game.run(limits.depth, args)
}

impl Task for &Args {
    type Output = Status;

    fn run<G: Game>(self, game: &G) -> Result<Status> {
        let args = &self.search;
        let (defaults, seed) = (
            Defaults { deeper_hits: true, ..G::SEARCH },
            args.game.seed_for(args.method.order.as_ref())?,
        );
        let mut engine =
            Recipe::new(game, &args.method, &args.limits, defaults, seed)?.build::<G>()?;
        let limits = engine::limits(game, &args.limits, G::DEPTHS.search)?;
        let mut position = Suite::single(game, &args.game)?.position;
        // Bad settings should be refused now, and not after the first move has been typed.
        engine.search(&mut position, &limits.clone().nodes(0))?;
        let play = Play::new(limits).engine_first(self.engine_first).notation(G::read_move);
        play.run(position, &mut engine, io::stdin().lock(), io::stdout())?;
        Ok(Status::Done)
    }
}
