//! The engine's side of the protocol, for any game and in both dialects.
//!
//! The engine always listens. Options, a new game and a further `go` wait for their turn behind a search,
//! while `isready`, `query`, `stop`, `ponderhit` and `quit` are heard at once. Whatever it cannot follow gets
//! an `info string error`, and every search ends with an `info` of its totals and then a `bestmove`.

mod command;
mod control;
mod go;
mod host;
mod options;
mod output;
mod perft;
mod position;
mod worker;

use std::io::{self, ErrorKind, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, Thread};

use crate::Position;
use crate::engine::threads::STACK_BYTES;
use command::Command;
use control::Control;
use go::Go;
pub(crate) use host::{About, Host, HostEngine};
pub(crate) use options::Options;
use output::Output;
use position::Current;
#[cfg(feature = "chess")]
pub(crate) use position::EXPECTED_POSITION;
use worker::Job;

type Lines<'a> = &'a mut dyn Iterator<Item = io::Result<String>>;

/// Runs the commands in `lines` until `quit`, which stops any search, or until their end, which
/// lets a search with a limit finish.
pub(crate) fn serve<H: Host>(
    host: &H,
    lines: Lines<'_>,
    output: &mut (dyn Write + Send),
) -> io::Result<()> {
    let output = &Output::new(output);
    // This thread listens, and another does everything that may take time.
    thread::scope(|scope| {
        let ((jobs, queue), builder) =
            (mpsc::channel(), thread::Builder::new().stack_size(STACK_BYTES));
        let worker = builder.spawn_scoped(scope, || worker::work(host, queue, output))?;
        let (current, searches) = (Current::new(host), Vec::new());
        let mut listener =
            Listener { host, output, worker: worker.thread(), jobs, current, searches };
        let heard = listener.listen(lines);
        if heard.is_err() {
            listener.stop();
        }
        drop(listener);
        let worked = worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        worked.and(heard)
    })
}

/// Does with one line all that comes before a search.
#[cfg(feature = "chess")]
pub(crate) fn parse_line<H: Host>(host: &H, line: &str) -> Result<(), String> {
    let mut current = Current::new(host);
    match Command::parse(line)? {
        Command::Position(words) => current.set(host, words)?,
        Command::Go(mut go) => {
            let game = host.start(None)?;
            drop((go.root_moves(host, &game), go.limits(game.turn(), Default::default())));
        }
        _ => {}
    }
    current.answer("result").map(drop)
}

struct Listener<'a, 'b, H: Host> {
    host: &'a H,
    output: &'a Output<'b>,
    worker: &'a Thread,
    jobs: Sender<Job<H::Game>>,
    current: Current<H>,
    /// The searches that are running or waiting, and perhaps some that are over.
    searches: Vec<Arc<Control>>,
}

impl<H: Host> Listener<'_, '_, H> {
    fn listen(&mut self, lines: Lines<'_>) -> io::Result<()> {
        for line in lines {
            let command = match line {
                Ok(line) => Command::parse(&line),
                Err(error) if error.kind() == ErrorKind::InvalidData => Err(error.to_string()),
                Err(error) => return Err(error),
            };
            self.searches.retain(|search| !search.is_stopped());
            match command {
                Ok(Command::Hello(dialect)) => {
                    self.output.send(self.host.about().introduction(dialect))?
                }
                Ok(Command::IsReady) if self.searches.is_empty() => self.queue(Job::GetReady)?,
                Ok(Command::IsReady) => self.output.send("readyok")?,
                Ok(Command::Clear) => self.queue(Job::Clear)?,
                Ok(Command::SetOption(change)) => self.queue(Job::SetOption(change))?,
                Ok(Command::Position(words)) => {
                    self.current.set(self.host, words).or_else(|reason| self.complain(&reason))?
                }
                Ok(Command::Query(question)) => {
                    // The other program waits for a response, whatever it has asked.
                    let answer = self.current.answer(&question);
                    let answer =
                        answer.or_else(|reason| self.complain(&reason).map(|()| "none"))?;
                    self.say(format!("response {answer}"))?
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
    fn queue(&self, job: Job<H::Game>) -> io::Result<()> {
        self.jobs.send(job).map_err(|_| ErrorKind::BrokenPipe.into())
    }

    fn complain(&self, reason: &str) -> io::Result<()> {
        self.say(output::complaint(reason))
    }

    /// An answer overtakes a search, but otherwise waits until all earlier commands are done.
    fn say(&self, text: String) -> io::Result<()> {
        if self.searches.is_empty() { self.queue(Job::Say(text)) } else { self.output.send(text) }
    }

    fn go(&mut self, go: Go) -> io::Result<()> {
        self.stop_endless();
        let game = self.current.game.clone();
        let is_capped = self.host.limits(crate::Limits::new()).is_ok_and(|own| own.is_given());
        let has_limit =
            !go.infinite && game.as_ref().is_none_or(|game| is_capped || go.has_limit(game.turn()));
        let control = Arc::new(Control::new(has_limit, go.ponder, self.worker.clone()));
        self.searches.push(Arc::clone(&control));
        self.queue(Job::Go(Box::new((game, go)), control))
    }

    fn stop(&self) {
        self.searches.iter().for_each(|search| search.stop());
    }

    /// Nothing could follow a search that waits for a command which will not come.
    fn stop_endless(&self) {
        self.searches.iter().filter(|search| search.is_endless()).for_each(|search| search.stop());
    }
}

impl<H: Host> Drop for Listener<'_, '_, H> {
    fn drop(&mut self) {
        self.stop_endless();
    }
}
