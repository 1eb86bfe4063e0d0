//! The command `play`.

use std::fmt;
use std::io;
use std::time::Duration;

use crate::cli::failure::{Result, Status, refuse};
use crate::cli::files::is_standard;
use crate::cli::flags::{LimitArgs, SearchArgs};
use crate::cli::kernel::{BoxedEngine, Rules};
use crate::cli::numbers::game_clock;
use crate::cli::output::tell;
use crate::cli::spec::{Draw, Setting};
use crate::cli::suite::Suite;
use crate::games::suite::moves::{ReadMove, move_texts};
use crate::play::Play;
use crate::{Engine, Error, GameClock, Limits, MoveList, Outcome, Player, Position, Report, Score};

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

pub fn run<P: Rules, S: Score>(args: &Args, game: &Setting<'_, P, S>) -> Result<Status> {
    let switches = &args.search.method.switches;
    refuse(
        game.args.file.as_deref().is_some_and(is_standard),
        "--file -",
        "would take the input that your moves come from",
    )?;
    refuse(switches.multi_pv.is_some(), "--multi-pv", "has no use in play")?;
    refuse(switches.deeper_hits, "--deeper-hits", "is how play always works")?;
    let mut defaults = game.defaults("search").with_deeper_hits();
    if args.clock.is_some() {
        // The clock takes the place of the usual limits, and the search is set up as for a time.
        defaults.limits = LimitArgs { time: Some(Duration::MAX), ..LimitArgs::default() };
    }
    let (recipe, limits) = match game.abilities.has_chance {
        true => game.plan_with_seed(&args.search, &defaults)?,
        false => game.plan(&args.search, &defaults)?,
    };
    let limits = args.clock.into_iter().fold(limits, Limits::game_clock);
    let mut opponent = Opponent(game.spec.engine(&recipe)?);
    let mut board = Board {
        position: Suite::single(game)?.position,
        played: Vec::new(),
        draw: game.spec.draw,
        read_move: game.spec.notation.read_move,
    };
    // Bad settings should be refused now, and not after the first move has been typed.
    opponent.search(&mut board, &limits.clone().nodes(0))?;
    if game.abilities.has_chance && game.args.seed.is_none() {
        tell("note: the dice fall alike in every game, unless you give another --seed");
    }
    Play::new(limits)
        .seed(game.args.seed())
        .engine_first(args.engine_first)
        .notation(|board: &Board<P>, text| (board.read_move)(&board.position, text))
        .run(board, &mut opponent, io::stdin().lock(), io::stdout())?;
    Ok(Status::Done)
}

/// A position that can be shown even if its game has no drawing: as the moves played.
struct Board<P: Position> {
    position: P,
    played: Vec<P::Move>,
    draw: Option<Draw<P>>,
    read_move: ReadMove<P>,
}

impl<P: Position> fmt::Display for Board<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.draw {
            Some(draw) => f.write_str(&draw(&self.position)),
            None if self.played.is_empty() => {
                f.write_str("No moves yet. (To see a board here, implement `Display` and call `Game::drawing`.)")
            }
            None => write!(f, "Moves so far: {}", move_texts(&self.played).join(" ")),
        }
    }
}

impl<P: Position> Position for Board<P> {
    type Move = P::Move;
    type Undo = P::Undo;

    fn turn(&self) -> Player {
        self.position.turn()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.position.outcome()
    }

    fn moves(&self, out: &mut MoveList<P::Move>) {
        self.position.moves(out);
    }

    fn make(&mut self, mv: &P::Move) -> P::Undo {
        self.played.push(mv.clone());
        self.position.make(mv)
    }

    fn unmake(&mut self, mv: &P::Move, undo: P::Undo) {
        self.played.pop();
        self.position.unmake(mv, undo);
    }

    fn is_chance(&self) -> bool {
        self.position.is_chance()
    }

    fn probability(&self, outcome: &P::Move) -> f64 {
        self.position.probability(outcome)
    }

    fn can_win(&self, player: Player) -> bool {
        self.position.can_win(player)
    }
}

/// Searches the position inside a board.
struct Opponent<P: Position, S: Score>(BoxedEngine<P, S>);

impl<P: Position, S: Score> Engine<Board<P>> for Opponent<P, S> {
    type Score = S;

    fn search(
        &mut self,
        board: &mut Board<P>,
        limits: &Limits,
    ) -> std::result::Result<Report<P::Move, S>, Error> {
        self.0.search(&mut board.position, limits)
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}
