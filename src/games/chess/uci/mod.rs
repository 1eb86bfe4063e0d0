//! A chess engine that speaks the Universal Chess Interface.
//!
//! | Command | Notes |
//! | --- | --- |
//! | `uci`, `isready`, `ucinewgame`, `stop`, `ponderhit`, `quit` | |
//! | `setoption` | `Hash` in MiB, `Clear Hash`, `Threads`, `MultiPV`, `Ponder`, `Move Overhead` (the clock's [lag](crate::GameClock::lag) in ms), `Skill Level` (a [`Level`](crate::Level)), `Selective` (on by default, null moves included) and `NullMove` (those alone) |
//! | `position` | `startpos` or `fen`, then perhaps `moves`, among which `0000` passes the turn |
//! | `go` | `depth`, `mate` (never selective), `nodes`, `movetime`, `wtime`, `btime`, `winc`, `binc`, `movestogo`, `infinite`, `ponder` and `searchmoves` |
//! | `go perft N` | Counts the paths of N plies that start with each legal move |
//!
//! The engine always listens. Options, `ucinewgame` and a further `go` wait for their turn behind a search,
//! while `isready`, `stop`, `ponderhit` and `quit` are heard at once. Whatever it cannot follow gets
//! an `info string error`, and every search ends with an `info` of its totals and then a `bestmove`. That names a move
//! to ponder on if `Ponder` is set, or after `go ponder`.
//!
//! Under a clock it spends its time as [`Limits::game_clock`](crate::Limits::game_clock) does. When
//! it ponders, that time starts at `ponderhit`.
//!
//! A draw that nobody has claimed does not end the game: see [`Chess::with_draw_unclaimed`]. In a
//! game that is drawn by itself the score is 0, and there is still a move if one is legal.

mod command;
mod control;
mod go;
mod options;
mod output;
mod perft;
mod worker;

use std::io::{self, ErrorKind, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, Thread};
use std::time::Duration;

use super::Chess;
use crate::Position;
use command::Command;
use control::Control;
use go::Go;
use output::Output;
use worker::Job;

/// Runs the commands in `lines` until `quit`, which stops any search, or until their end, which
/// lets a search with a limit finish. Each answer is flushed as it is written.
///
/// ```
/// use std::io::BufRead;
///
/// let commands = "position startpos moves f2f3 e7e5 g2g4\ngo depth 2\n";
/// let mut answers = Vec::new();
/// plyward::games::chess::uci::run(commands.as_bytes().lines(), &mut answers)?;
/// assert!(answers.ends_with(b"bestmove d8h4\n"));
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
/// If reading or writing fails. A line that is not UTF-8 only gets a complaint.
pub fn run(
    mut lines: impl Iterator<Item = io::Result<String>>,
    mut output: impl Write + Send,
) -> io::Result<()> {
    let output = &Output::new(&mut output);
    // This thread listens, and another does everything that may take time.
    thread::scope(|scope| {
        let (jobs, queue) = mpsc::channel();
        let worker = thread::Builder::new().spawn_scoped(scope, || worker::work(queue, output))?;
        let (game, searches) = (Some(Chess::new()), Vec::new());
        let mut listener = Listener { output, worker: worker.thread(), jobs, game, searches };
        let heard = listener.listen(&mut lines);
        if heard.is_err() {
            listener.stop();
        }
        drop(listener);
        let worked = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        worked.and(heard)
    })
}

/// For fuzzing: does with one line all that comes before a search.
#[doc(hidden)]
pub fn parse_line(line: &str) -> Result<(), String> {
    match Command::parse(line)? {
        Command::Position(game) => drop(game.map(|game| (game.outcome(), game.fen()))?),
        Command::Go(mut go) => {
            let game = Chess::new();
            drop((go.root_moves(&game), go.limits(game.turn(), Duration::ZERO)));
        }
        _ => {}
    }
    Ok(())
}

struct Listener<'a, 'b> {
    output: &'a Output<'b>,
    worker: &'a Thread,
    jobs: Sender<Job>,
    /// `None` after a position that could not be read. Searching the previous one would give a move
    /// that is illegal in the one meant.
    game: Option<Chess>,
    /// The searches that are running or waiting, and perhaps some that are over.
    searches: Vec<Arc<Control>>,
}

impl Listener<'_, '_> {
    fn listen(&mut self, lines: &mut dyn Iterator<Item = io::Result<String>>) -> io::Result<()> {
        for line in lines {
            let command = match line {
                Ok(line) => Command::parse(&line),
                Err(error) if error.kind() == ErrorKind::InvalidData => Err(error.to_string()),
                Err(error) => return Err(error),
            };
            self.searches.retain(|search| !search.is_stopped());
            match command {
                Ok(Command::Uci) => self.output.send(options::introduction())?,
                Ok(Command::IsReady) if self.searches.is_empty() => self.queue(Job::GetReady)?,
                Ok(Command::IsReady) => self.output.send("readyok")?,
                Ok(Command::Clear) => self.queue(Job::Clear)?,
                Ok(Command::SetOption(change)) => self.queue(Job::SetOption(change))?,
                Ok(Command::Position(game)) => {
                    self.game = game.as_deref().ok().cloned();
                    game.err().map_or(Ok(()), |complaint| self.complain(&complaint))?;
                }
                Ok(Command::Go(go)) => self.go(*go)?,
                Ok(Command::PonderHit) => {
                    self.searches.iter().for_each(|search| search.ponder_hit())
                }
                Ok(Command::Stop) => self.stop(),
                Ok(Command::Quit) => {
                    self.stop();
                    break;
                }
                Ok(Command::Nothing) => {}
                Err(complaint) => self.complain(&complaint)?,
            }
        }
        Ok(())
    }

    /// The worker goes away only if it cannot write.
    fn queue(&self, job: Job) -> io::Result<()> {
        self.jobs.send(job).map_err(|_| ErrorKind::BrokenPipe.into())
    }

    /// A complaint overtakes a search, but otherwise waits until all earlier commands are done.
    fn complain(&self, complaint: &str) -> io::Result<()> {
        let text = output::complaint(complaint);
        if self.searches.is_empty() { self.queue(Job::Say(text)) } else { self.output.send(text) }
    }

    fn go(&mut self, go: Go) -> io::Result<()> {
        self.stop_endless();
        let has_limit =
            !go.infinite && self.game.as_ref().is_none_or(|game| go.has_limit(game.turn()));
        let control = Arc::new(Control::new(has_limit, go.ponder, self.worker.clone()));
        self.searches.push(Arc::clone(&control));
        self.queue(Job::Go(Box::new((self.game.clone(), go)), control))
    }

    fn stop(&self) {
        self.searches.iter().for_each(|search| search.stop());
    }

    /// Nothing could follow a search that waits for a command which will not come.
    fn stop_endless(&self) {
        self.searches.iter().filter(|search| search.is_endless()).for_each(|search| search.stop());
    }
}

impl Drop for Listener<'_, '_> {
    fn drop(&mut self) {
        self.stop_endless();
    }
}
