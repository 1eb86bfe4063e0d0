//! `plyward uci`: this thread listens, and another one searches.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::thread::{self, JoinHandle};

use plyward::games::chess::{Chess, Move};
use plyward::{
    IterationReport, MAX_TABLE_BYTES, MAX_THREADS, Outcome, Position, StopHandle, Value,
};

use super::uci_commands::{Command, Go, parse};
use crate::args::{LimitArgs, Method};
use crate::engine::{Defaults, Engine, Recipe};
use crate::failure::{Failure, Result, Status, fail};
use crate::games::{ChessGame, Game};
use crate::input::Input;
use crate::output::move_texts;

const MOST_LINES: u64 = 256;

pub fn run() -> Result<Status> {
    let method = Method::default();
    let mut session =
        Session { engine: Some(build(&method)?), method, game: Some(Chess::new()), search: None };
    let mut input = Input::open(Path::new("-"))?;
    while let Some(line) = input.read_line()? {
        let done = match parse(&line) {
            Ok(Command::Quit) => return session.finish_search(true).map(|()| Status::Done),
            Ok(command) => session.obey(command),
            Err(complaint) => {
                // Searching the previous position would give a move that is illegal in the one meant.
                session.game.take_if(|_| line.to_lowercase().contains("position"));
                fail(complaint)
            }
        };
        match done {
            Err(Failure::Message(complaint)) => complain(complaint)?,
            other => other?,
        }
    }
    session.finish_search(false).map(|()| Status::Done)
}

fn send(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout().lock(), "{line}")
}

fn complain(complaint: impl Display) -> io::Result<()> {
    send(format_args!("info string error: {complaint}"))
}

fn build(method: &Method) -> Result<Engine<ChessGame>> {
    let defaults = Defaults { deeper_hits: true, ..ChessGame::SEARCH };
    Ok(Recipe::new(&ChessGame, method, &LimitArgs::default(), defaults, 0)?.build::<ChessGame>()?)
}

struct Session {
    method: Method,
    /// `None` while the searching thread has it.
    engine: Option<Engine<ChessGame>>,
    /// `None` after a position that could not be read.
    game: Option<Chess>,
    search: Option<Search>,
}

struct Search {
    thread: JoinHandle<(Engine<ChessGame>, io::Result<()>)>,
    stop: StopHandle,
    has_limit: bool,
}

impl Session {
    fn obey(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Uci => {
                send(format_args!(
                    "id name plyward {}\nid author the plyward authors",
                    env!("CARGO_PKG_VERSION")
                ))?;
                let (usual_hash, most_hash) = (ChessGame::SEARCH.table_mib, MAX_TABLE_BYTES >> 20);
                send(format_args!(
                    "option name Hash type spin default {usual_hash} min 0 max {most_hash}"
                ))?;
                send(format_args!(
                    "option name Threads type spin default 1 min 1 max {MAX_THREADS}"
                ))?;
                send(format_args!(
                    "option name MultiPV type spin default 1 min 1 max {MOST_LINES}"
                ))?;
                send("option name NullMove type check default false\nuciok")?;
            }
            Command::IsReady => send("readyok")?,
            Command::NewGame => {
                self.finish_search(false)?;
                self.engine.iter_mut().for_each(Engine::<ChessGame>::clear);
            }
            Command::SetOption { name, value } => self.set_option(&name, &value)?,
            Command::Position(game) => self.game = Some(*game),
            Command::Go(go) => self.start_search(go)?,
            Command::Stop => self.finish_search(true)?,
            Command::Quit | Command::Nothing => {}
        }
        Ok(())
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let number = |least: u64, most: u64| match value.parse::<u64>() {
            Ok(number) if (least..=most).contains(&number) => Ok(number as usize),
            _ => fail(format_args!("{name} must be from {least} to {most}, not {value:?}")),
        };
        let mut method = self.method.clone();
        match name {
            "hash" => method.table = Some(number(0, MAX_TABLE_BYTES >> 20)? as f64),
            "threads" => method.switches.threads = Some(number(1, MAX_THREADS as u64)?),
            "multipv" => method.switches.multi_pv = Some(number(1, MOST_LINES)?),
            "nullmove" => {
                method.switches.null_move =
                    value.parse().or_else(|_| fail("NullMove must be true or false"))?
            }
            _ => return fail(format_args!("there is no option {name:?}")),
        }
        if method.table == Some(0.0) && method.switches.threads > Some(1) {
            return fail("a second thread needs a Hash above 0");
        }
        self.finish_search(false)?;
        (self.engine, self.method) = (Some(build(&method)?), method);
        Ok(())
    }

    fn start_search(&mut self, go: Go) -> Result<()> {
        self.finish_search(false)?;
        go.complaints.iter().try_for_each(complain)?;
        let Some(mut game) = self.game.clone() else {
            complain("there is no valid position to search")?;
            return Ok(send("bestmove 0000")?);
        };
        // A draw that nobody has claimed does not end the game for the program that asks.
        if game.outcome() == Some(Outcome::Draw) {
            game = game.without_draw_rules();
        }
        let mut engine = self.engine.take().map_or_else(|| build(&self.method), Ok)?;
        let (stop, has_limit) = (StopHandle::new(), go.has_limit(game.turn()));
        let handle = stop.clone();
        let thread = thread::Builder::new().spawn(move || {
            let sent = search(&mut engine, &mut game, &go, &handle);
            (engine, sent)
        })?;
        self.search = Some(Search { thread, stop, has_limit });
        Ok(())
    }

    /// Waits for the search, if there is one. One without a limit is always stopped first.
    fn finish_search(&mut self, at_once: bool) -> Result<()> {
        let Some(Search { thread, stop, has_limit }) = self.search.take() else { return Ok(()) };
        if at_once || !has_limit {
            stop.stop();
            thread.thread().unpark();
        }
        let (engine, sent) = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        self.engine = Some(engine);
        Ok(sent?)
    }
}

fn search(
    engine: &mut Engine<ChessGame>,
    game: &mut Chess,
    go: &Go,
    stop: &StopHandle,
) -> io::Result<()> {
    let (mover, mut nodes) = (game.turn(), 0);
    let result = engine.search_with(game, &go.limits(mover).stop_on(stop), |iteration| {
        nodes += iteration.stats.nodes;
        // With half the time gone, another iteration would hardly finish.
        let is_late =
            go.allowance(mover).is_some_and(|allowance| iteration.elapsed > allowance / 2);
        if send_iteration(iteration, nodes).is_err() || is_late {
            stop.stop();
        }
    });
    let best_move = match result {
        Ok(report) if report.best_move.is_none() => send(format_args!(
            "info depth 0 score {}",
            score(report.value.unwrap_or(Value::Score(0)))
        ))
        .map(|()| None)?,
        Ok(report) => report.best_move,
        Err(error) => complain(error).map(|()| None)?,
    };
    while go.waits_for_stop() && !stop.is_stopped() {
        thread::park();
    }
    send(format_args!("bestmove {}", best_move.map_or("0000".into(), |mv| mv.to_string())))
}

fn score(value: Value<i32>) -> String {
    match value {
        Value::Score(score) => format!("cp {score}"),
        Value::Win(plies) => format!("mate {}", plies.div_ceil(2)),
        Value::Loss(plies) => format!("mate {}", -i32::from(plies / 2)),
    }
}

fn send_iteration(iteration: &IterationReport<Move, i32>, nodes: u64) -> io::Result<()> {
    let (depth, deepest, time) =
        (iteration.depth, iteration.stats.deepest_ply, iteration.elapsed.as_millis());
    let speed = (nodes as f64 / iteration.elapsed.as_secs_f64().max(1e-6)) as u64;
    (1..).zip(&iteration.lines).try_for_each(|(rank, line)| {
        let (score, pv) = (score(line.value), move_texts(&line.pv).join(" "));
        send(format_args!("info depth {depth} seldepth {deepest} multipv {rank} score {score} nodes {nodes} nps {speed} time {time} pv {pv}"))
    })
}
