//! A [`Program`] as an [`Engine`].

use std::time::{Duration, Instant};

use super::program::{Program, Session, after, before};
use super::{history, read_move, word};
use crate::engine::workers::lock;
use crate::notation::MoveNames;
use crate::{Engine, Error, Limits, MAX_PLY, Player, Position, Report, Stop, Value};

/// The [timeouts](Program::timeout) of a move with a time limit, and of one without.
const TIMEOUTS: [Duration; 2] = [Duration::from_secs(3), Duration::from_secs(60)];

pub(crate) struct Client<'a> {
    program: &'a Program,
    /// `None` after a fault, until the program is started again.
    pub session: Option<Session>,
    history: Option<String>,
    is_in_game: bool,
}

impl Program {
    /// An engine that plays through this program, and can play any number of games. It needs the
    /// [history](Engine::set_history) of each position. A program that crashes, hangs, floods its output
    /// or plays an illegal move gives [`Error::Forfeit`], and is restarted.
    ///
    /// # Errors
    /// If the program cannot start, does not speak the protocol, or lacks an option.
    pub fn engine<P: Position>(&self) -> Result<impl Engine<P, Score = i32> + Send, Error> {
        self.client()
    }

    pub(crate) fn client(&self) -> Result<Client<'_>, Error> {
        let idle = lock(&self.idle).pop();
        let session = Some(idle.map_or_else(|| self.start(), Ok)?);
        Ok(Client { program: self, session, history: None, is_in_game: false })
    }
}

impl Client<'_> {
    /// Begins a game, in a new process if the last one has failed.
    fn new_game(&mut self, seed: Option<u64>) -> Result<Session, Error> {
        let is_new = self.session.is_none();
        let mut session = self.session.take().map_or_else(|| self.program.start(), Ok)?;
        let seed_line = seed
            .filter(|_| session.takes_seed)
            .map(|it| format!("setoption name GameSeed value {it}\n"));
        let commands =
            format!("{}{}newgame\nisready", seed_line.unwrap_or_default(), session.dialect);
        match self.program.ask(&mut session.process, &commands, &mut |words| words == ["readyok"]) {
            Ok(()) => Ok(session),
            Err(fault) if is_new => Err(Error::Forfeit(fault)),
            Err(_) => self.new_game(seed),
        }
    }
}

/// The `go` for `limits`, without its moves.
fn go(limits: &Limits, mover: Player, dialect: &str) -> String {
    // To some programs, 0 is no limit.
    let millis = |time: Duration| time.as_millis().max(1);
    let depth = limits.depth.or((!limits.is_given()).then_some(MAX_PLY));
    let mut parts = vec![
        ("depth".into(), depth.map(u128::from)),
        ("nodes".into(), limits.nodes.map(|nodes| nodes.max(1).into())),
        ("movetime".into(), limits.time.map(millis)),
    ];
    if let Some(own) = limits.game_clock {
        let mut clocks = [limits.opponents_clock.unwrap_or(own); 2];
        clocks[mover.index()] = own;
        let sides = if dialect == "uci" { ["w", "b"] } else { ["p1", "p2"] };
        parts.extend(
            [0, 1].map(|it| (format!("{}time", sides[it]), Some(millis(clocks[it].remaining)))),
        );
        parts.extend(
            [0, 1].map(|it| (format!("{}inc", sides[it]), Some(clocks[it].increment.as_millis()))),
        );
        parts.push(("movestogo".into(), Some(own.moves_to_go.into()).filter(|&it| it > 0)));
    }
    parts
        .into_iter()
        .filter_map(|(name, value)| Some(format!(" {name} {}", value?)))
        .fold("go".into(), |go, part| go + &part)
}

fn read_info<M>(words: &[&str], report: &mut Report<M, i32>) {
    report.depth = after(words, "depth").unwrap_or(report.depth);
    report.stats.nodes = after(words, "nodes").unwrap_or(report.stats.nodes);
    let mate = |moves: i16| match moves.unsigned_abs().saturating_mul(2) {
        plies if moves > 0 => Value::Win(plies - 1),
        plies => Value::Loss(plies),
    };
    let value = after(words, "cp").map(Value::Score).or(after(words, "mate").map(mate));
    report.value = value.or(report.value);
}

impl<P: Position> Engine<P> for Client<'_> {
    type Score = i32;

    fn search(&mut self, position: &mut P, limits: &Limits) -> Result<Report<P::Move, i32>, Error> {
        limits.validate()?;
        let (start, allowed) = (Instant::now(), limits.allowed_moves(position)?);
        if allowed.is_empty() {
            return Ok(Report::unsearched(None, Stop::GameOver));
        }
        let unknown = "the program cannot be told this position, as the moves that led to it are unknown (see `Match::run_named`)";
        let history = self.history.clone().ok_or(Error::setting(unknown))?;
        let mut session = match self.session.take_if(|_| self.is_in_game) {
            Some(session) => session,
            None => self.new_game(None)?,
        };
        let go = go(limits, position.turn(), session.dialect);
        let mut commands = format!("position {history}\nisready\n{go}");
        if limits.restricts_root() {
            commands +=
                &format!(" searchmoves {}", Vec::from_iter(allowed.iter().map(word)).join(" "));
        }
        let time = limits.time_with(|clock| clock.remaining);
        let timeout = self.program.timeout.unwrap_or(TIMEOUTS[usize::from(time.is_none())]);
        let stop = limits.nodes.map_or(Stop::Depth, |_| Stop::Nodes);
        let mut report = Report::unsearched(None, time.map_or(stop, |_| Stop::Time));
        let (mut is_ready, mut name, mut said) = (false, String::new(), String::new());
        let patience = time.unwrap_or_default().saturating_add(timeout);
        let answered = session.process.ask(&commands, patience, limits, &mut |words| {
            match words {
                // A move that comes before this is left over from an earlier search.
                ["readyok"] => is_ready = true,
                ["bestmove", rest @ ..] => name = before(rest, "ponder"),
                ["info", "string", "error:", rest @ ..] => {
                    said = format!(", after the error {:?}", rest.join(" "))
                }
                ["info", "string", ..] => {}
                ["info", rest @ ..] if after(rest, "multipv").unwrap_or(1) == 1 => {
                    read_info(rest, &mut report)
                }
                _ => {}
            }
            is_ready && words.first() == Some(&"bestmove")
        });
        answered.map_err(Error::Forfeit)?;
        let mv =
            read_move(&MoveNames::DEBUG, position, &name).ok().filter(|mv| allowed.contains(mv));
        let fault = || format!("played the illegal move {:?}{said:.400}", format!("{name:.80}"));
        let mv = mv.ok_or_else(|| Error::Forfeit(fault()))?;
        (self.session, self.is_in_game) = (Some(session), true);
        Ok(Report { pv: vec![mv.clone()], best_move: Some(mv), elapsed: start.elapsed(), ..report })
    }

    fn clear(&mut self) {
        (self.history, self.is_in_game) = (None, false);
    }

    /// The game begins now, so that starting it uses no clock time. If that fails, the first search tries
    /// again.
    fn trial_start(&mut self, trial: u64) {
        (self.session, self.is_in_game) = (self.new_game(Some(trial)).ok(), true);
    }

    fn set_history(&mut self, opening: &str, moves: &[String]) {
        self.history = (!opening.is_empty()).then(|| history(opening, moves));
    }
}

impl Drop for Client<'_> {
    fn drop(&mut self) {
        lock(&self.program.idle).extend(self.session.take());
    }
}
