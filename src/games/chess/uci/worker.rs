//! The thread that owns the searcher, and does the listener's jobs in the order they came.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::Receiver;

use super::control::Control;
use super::go::Go;
use super::options::{ChessSearcher, Choice, Options};
use super::output::{Output, complaint, score};
use super::perft;
use crate::games::chess::{Chess, Material, Move};
use crate::{Evaluator, Outcome, Position, Value};

const NO_POSITION: &str = "there is no valid position to search";

pub(super) enum Job {
    Say(String),
    NewGame,
    SetOption(Choice),
    Go(Box<(Option<Chess>, Go)>, Arc<Control>),
}

#[inline]
pub(super) fn work(queue: Receiver<Job>, output: &Output<'_>) -> io::Result<()> {
    let mut worker = Worker { output, options: Options::DEFAULT, searcher: None };
    queue.into_iter().try_for_each(|job| match job {
        Job::Say(text) => output.send(text),
        Job::NewGame => {
            worker.searcher.iter_mut().for_each(ChessSearcher::clear);
            Ok(())
        }
        Job::SetOption(choice) => {
            worker.set_option(choice).or_else(|reason| output.send(complaint(reason)))
        }
        Job::Go(request, control) => worker.go(request.0, request.1, &control),
    })
}

struct Worker<'a, 'b> {
    output: &'a Output<'b>,
    options: Options,
    /// It is built when it is first needed.
    searcher: Option<ChessSearcher>,
}

impl Worker<'_, '_> {
    #[inline]
    fn set_option(&mut self, choice: Choice) -> Result<(), String> {
        let options = self.options.with(choice)?;
        // The old table goes first, so that the two never need memory together.
        let kept = self.searcher.take().filter(|_| options.shares_searcher_with(self.options));
        self.searcher = Some(match kept {
            Some(searcher) => searcher.settings(options.settings()),
            None => options.searcher().map_err(|error| error.to_string())?,
        });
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
        let mut limits = control.steer(go.limits(mover));
        match root_moves {
            Some(moves) if moves.is_empty() => return self.give_up("there is no move to search"),
            Some(moves) => limits = limits.root_moves(moves),
            None => {}
        }
        let searcher = match self.searcher.take().map_or_else(|| self.options.searcher(), Ok) {
            Ok(searcher) => self.searcher.insert(searcher),
            Err(error) => return self.give_up(error),
        };
        let (mut nodes, mut sent) = (0, Ok(()));
        let result = searcher.search_with(&mut game, &limits, |iteration| {
            nodes += iteration.stats.nodes;
            if ending.is_none() && sent.is_ok() {
                sent = output.send_iteration(iteration, nodes);
            }
            if sent.is_err() {
                control.stop();
            }
        });
        sent?;
        let report = match result {
            Ok(report) => report,
            Err(error) => return self.give_up(error),
        };
        let is_news = report.iterations.last().is_none_or(|last| last.best().pv != report.pv);
        if is_news && ending.is_none() && report.best_move.is_some() {
            let unsearched = || Value::Score(Material::new().evaluate(&game));
            output.send_unfinished(&report, report.value.unwrap_or_else(unsearched))?;
        }
        Ok(report.pv)
    }
}
