//! The thread that owns the engine, and does the listener's jobs in the order they came.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use super::control::Control;
use super::go::Go;
use super::host::{Host, HostEngine, Move};
use super::options::{Change, FULL_STRENGTH, Options};
use super::output::{Output, complaint, score};
use super::perft;
use crate::engine::threads::OnPanic;
use crate::ugi::word;
use crate::{Bound, Error, Line, Outcome, Position, Report, Stop, Value};

const NO_POSITION: &str = "there is no valid position to search";

pub(super) enum Job<P> {
    Say(String),
    GetReady,
    Clear,
    SetOption(Change),
    Go(Box<(Option<P>, Go)>, Arc<Control>),
}

pub(super) fn work<H: Host>(
    host: &H,
    queue: Receiver<Job<H::Game>>,
    output: &Output<'_>,
) -> io::Result<()> {
    // The listener learns of a panic in the game's code only at the next command, which must come.
    let _guard =
        OnPanic(&|| drop(output.send(complaint("the engine panicked") + "\nbestmove 0000")));
    let mut worker =
        Worker { host, output, options: host.about().defaults, player: None, games: 0 };
    queue.into_iter().try_for_each(|job| match job {
        Job::Say(text) => output.send(text),
        Job::GetReady => {
            if let Err(error) = worker.player(worker.options) {
                output.send(complaint(error))?;
            }
            output.send("readyok")
        }
        Job::Clear => worker.new_game().or_else(|error| output.send(complaint(error))),
        Job::SetOption(change) => {
            worker.set_option(change).or_else(|reason| output.send(complaint(reason)))
        }
        Job::Go(request, control) => worker.go(request.0, request.1, &control),
    })
}

struct Worker<'a, 'b, H: Host> {
    host: &'a H,
    output: &'a Output<'b>,
    options: Options,
    /// The engine, with the options that it was built for.
    player: Option<(Options, HostEngine<H>)>,
    games: u64,
}

impl<H: Host> Worker<'_, '_, H> {
    /// A player for `options`. It keeps the last one's table if it can.
    fn player(&mut self, options: Options) -> Result<&mut HostEngine<H>, Error> {
        // The old table goes first, so that the two never need memory together.
        let kept = self.player.take().filter(|(old, _)| old.shares_engine_with(options));
        let player = kept.map_or_else(|| self.host.engine(options), |(_, player)| Ok(player))?;
        Ok(&mut self.player.insert((options, player)).1)
    }

    /// An engine that draws random numbers draws other ones in each game.
    fn new_game(&mut self) -> Result<(), Error> {
        self.games += 1;
        let trial = self.options.game_seed.take().unwrap_or(self.games);
        let player = self.player(self.options)?;
        player.clear();
        player.trial_start(trial);
        Ok(())
    }

    fn set_option(&mut self, change: Change) -> Result<(), String> {
        let options = self.options.with(change)?;
        self.player(options).map_err(|error| error.to_string())?;
        self.options = options;
        Ok(())
    }

    fn go(&mut self, game: Option<H::Game>, mut go: Go, control: &Control) -> io::Result<()> {
        let root_moves = game.as_ref().and_then(|game| go.root_moves(self.host, game));
        go.complaints.iter().try_for_each(|reason| self.output.send(complaint(reason)))?;
        if let Some(depth) = go.perft() {
            let counted = match game {
                Some(game) => {
                    perft::divide(H::without_draw_rules(game), depth, control, self.output)
                }
                None => self.output.send(complaint(NO_POSITION)),
            };
            control.stop();
            return counted;
        }
        let pv = match game {
            Some(game) => self.search(game, &go, root_moves, control),
            None => self.give_up(NO_POSITION),
        };
        if pv.is_ok() {
            control.wait_for_turn(go.infinite);
        }
        control.stop();
        self.output.send(match &pv?[..] {
            [] => "bestmove 0000".into(),
            [best, reply, ..] if self.options.ponder || go.ponder => {
                format!("bestmove {} ponder {}", word(best), word(reply))
            }
            [best, ..] => format!("bestmove {}", word(best)),
        })
    }

    fn give_up(&self, reason: impl std::fmt::Display) -> io::Result<Vec<Move<H>>> {
        self.output.send(complaint(reason)).map(|()| Vec::new())
    }

    /// Sends at least one `info`, and returns the principal variation.
    fn search(
        &mut self,
        game: H::Game,
        go: &Go,
        root_moves: Option<Vec<Move<H>>>,
        control: &Control,
    ) -> io::Result<Vec<Move<H>>> {
        let (output, about, mut game) =
            (self.output, self.host.about(), H::with_draw_unclaimed(game));
        let ending = game.outcome();
        if let Some(outcome) = ending {
            let value = match outcome {
                Outcome::Win => Value::Win(0),
                Outcome::Draw => Value::Score(0),
                Outcome::Loss => Value::Loss(0),
            };
            output.send(format_args!("info depth 0 {}", score(about, value)))?;
            // A program that plays on in a drawn game still needs a sound move.
            game = H::without_draw_rules(game);
        } else if game.is_chance() {
            return self.give_up("the dice are to be rolled: send their roll as a move");
        }
        let mut limits = match self.host.limits(go.limits(game.turn(), self.options.lag)) {
            Ok(limits) => control.steer(limits),
            Err(error) => return self.give_up(error),
        };
        match root_moves {
            Some(moves) if moves.is_empty() => return self.give_up("there is no move to search"),
            Some(moves) => limits = limits.root_moves(moves),
            None => {}
        }
        let options = if go.mate.is_some() { self.options.exhaustive() } else { self.options };
        let (limits, mut shown, mut sent) = (limits.level(options.level), (0, 0), Ok(()));
        let mut show = |so_far: &Report<Move<H>, H::Score>| {
            // A weakened player makes several searches, whose iterations say nothing of its choice.
            let is_iteration = so_far.stop == Stop::Running && options.level == FULL_STRENGTH;
            if is_iteration && ending.is_none() && sent.is_ok() {
                // Monte Carlo search has no iterations.
                let (lines, depths) = match so_far.iterations.last() {
                    Some(last) => (&last.lines, (last.depth, last.stats.deepest_ply)),
                    None => (&so_far.lines, (so_far.depth, so_far.stats.deepest_ply)),
                };
                shown = (depths.0, so_far.stats.nodes);
                sent = output.send_lines(about, lines, depths, shown.1, so_far.elapsed);
            }
            if sent.is_err() {
                control.stop();
            }
        };
        let player = self.player(options);
        let result = player.and_then(|it| it.search_with_progress(&mut game, &limits, &mut show));
        sent?;
        let mut report = match result {
            Ok(report) => report,
            Err(error) => return self.give_up(error),
        };
        let last_lines = report.iterations.last().map(|last| &last.lines);
        let is_news =
            (report.depth, report.stats.nodes) != shown || last_lines != Some(&report.lines);
        if is_news && ending.is_none() && report.best_move.is_some() {
            // The static evaluation stands in if the search has found no value.
            if report.lines.is_empty() {
                let value = report.value.unwrap_or_else(|| Value::Score(self.host.estimate(&game)));
                report.lines.push(Line { value, bound: Bound::Exact, pv: report.pv.clone() });
            }
            let depths = (report.depth, report.stats.deepest_ply);
            output.send_lines(about, &report.lines, depths, report.stats.nodes, report.elapsed)?;
        }
        Ok(report.pv)
    }
}
