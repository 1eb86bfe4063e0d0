//! The thread that owns the engine, and does the listener's jobs in the order they came.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use super::control::Control;
use super::go::Go;
use super::options::{Change, ChessEngine, FULL_STRENGTH, Options};
use super::output::{Output, complaint, score};
use super::perft;
use crate::games::chess::{Chess, Material, Move};
use crate::{Bound, Error, Evaluator, Line, Outcome, Position, Report, Stop, Value};

const NO_POSITION: &str = "there is no valid position to search";

pub(super) enum Job {
    Say(String),
    GetReady,
    Clear,
    SetOption(Change),
    Go(Box<(Option<Chess>, Go)>, Arc<Control>),
}

#[inline]
pub(super) fn work(queue: Receiver<Job>, output: &Output<'_>) -> io::Result<()> {
    let mut worker = Worker { output, options: Options::DEFAULT, player: None };
    queue.into_iter().try_for_each(|job| match job {
        Job::Say(text) => output.send(text),
        Job::GetReady => {
            if let Err(error) = worker.player(worker.options) {
                output.send(complaint(error))?;
            }
            output.send("readyok")
        }
        Job::Clear => {
            worker.player.iter_mut().for_each(|(_, player)| player.clear());
            Ok(())
        }
        Job::SetOption(change) => {
            worker.set_option(change).or_else(|reason| output.send(complaint(reason)))
        }
        Job::Go(request, control) => worker.go(request.0, request.1, &control),
    })
}

struct Worker<'a, 'b> {
    output: &'a Output<'b>,
    options: Options,
    /// The engine, with the options that it was built for.
    player: Option<(Options, ChessEngine)>,
}

impl Worker<'_, '_> {
    /// A player for `options`. It keeps the last one's table if it can.
    #[inline]
    fn player(&mut self, options: Options) -> Result<&mut ChessEngine, Error> {
        // The old table goes first, so that the two never need memory together.
        let kept = self.player.take().filter(|(old, _)| old.shares_engine_with(options));
        let player = kept.map_or_else(|| options.engine(), |(_, player)| Ok(player))?;
        Ok(&mut self.player.insert((options, player)).1)
    }

    #[inline]
    fn set_option(&mut self, change: Change) -> Result<(), String> {
        let options = self.options.with(change)?;
        self.player(options).map_err(|error| error.to_string())?;
        self.options = options;
        Ok(())
    }

    #[inline]
    fn go(&mut self, game: Option<Chess>, mut go: Go, control: &Control) -> io::Result<()> {
        let root_moves = game.as_ref().and_then(|game| go.root_moves(game));
        go.complaints.iter().try_for_each(|reason| self.output.send(complaint(reason)))?;
        if let Some(depth) = go.perft() {
            let counted = match game {
                Some(game) => perft::divide(game, depth, control, self.output),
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
        self.output.send(match pv?[..] {
            [] => "bestmove 0000".into(),
            [best, reply, ..] if self.options.ponder || go.ponder => {
                format!("bestmove {best} ponder {reply}")
            }
            [best, ..] => format!("bestmove {best}"),
        })
    }

    fn give_up(&self, reason: impl std::fmt::Display) -> io::Result<Vec<Move>> {
        self.output.send(complaint(reason)).map(|()| Vec::new())
    }

    /// Sends at least one `info`, and returns the principal variation.
    #[inline]
    fn search(
        &mut self,
        game: Chess,
        go: &Go,
        root_moves: Option<Vec<Move>>,
        control: &Control,
    ) -> io::Result<Vec<Move>> {
        let (output, mover, mut game) = (self.output, game.turn(), game.with_draw_unclaimed());
        let ending = game.outcome();
        if let Some(outcome) = ending {
            let value = if outcome == Outcome::Draw { Value::Score(0) } else { Value::Loss(0) };
            output.send(format_args!("info depth 0 {}", score(value)))?;
            // A program that plays on in a drawn game still needs a sound move.
            game = game.without_draw_rules();
        }
        let mut limits = control.steer(go.limits(mover, self.options.lag));
        match root_moves {
            Some(moves) if moves.is_empty() => return self.give_up("there is no move to search"),
            Some(moves) => limits = limits.root_moves(moves),
            None => {}
        }
        let options = if go.mate.is_some() { self.options.exhaustive() } else { self.options };
        let (limits, mut nodes, mut sent) = (limits.level(options.level), 0, Ok(()));
        let mut show = |so_far: &Report<Move, i32>| {
            // A weakened player makes several searches, whose iterations say nothing of its choice.
            let is_iteration = so_far.stop == Stop::Running && options.level == FULL_STRENGTH;
            let Some(last) = so_far.iterations.last().filter(|_| is_iteration) else { return };
            nodes = so_far.stats.nodes;
            if ending.is_none() && sent.is_ok() {
                let depths = (last.depth, last.stats.deepest_ply);
                sent = output.send_lines(&last.lines, depths, nodes, last.elapsed);
            }
            if sent.is_err() {
                control.stop();
            }
        };
        let player = self.player(options);
        let result = player.and_then(|it| it.search_with_progress(&mut game, &limits, &mut show));
        sent?;
        let report = match result {
            Ok(report) => report,
            Err(error) => return self.give_up(error),
        };
        let last_lines = report.iterations.last().map(|last| &last.lines);
        let is_news = report.stats.nodes != nodes || last_lines != Some(&report.lines);
        if is_news && ending.is_none() && report.best_move.is_some() {
            // The static evaluation stands in if the search has found no value.
            let value = Value::Score(Material::new().evaluate(&game));
            let guess = [Line { value, bound: Bound::Exact, pv: report.pv.clone() }];
            let lines = if report.lines.is_empty() { &guess[..] } else { &report.lines };
            let depths = (report.depth, report.stats.deepest_ply);
            output.send_lines(lines, depths, report.stats.nodes, report.elapsed)?;
        }
        Ok(report.pv)
    }
}
