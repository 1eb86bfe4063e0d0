//! A person against the engine, in a terminal, for any game that can display its board.

use std::fmt::{self, Display};
use std::io::{self, BufRead, Read, Write};
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::chance::{Roll, value_text};
use crate::engine::Engine;
use crate::game::{Outcome, Player, Position, legal_moves, outcome_on_time};
use crate::limits::{GameClock, Limits};
use crate::notation::ReadMove;
use crate::score::{Bound, Value};

const HELP: &str =
    "Type a move (or #3 for the third legal one), or: moves, hint, undo, help, quit.";
/// The closing message, indexed by the person's [`Outcome`].
const VERDICTS: [&str; 3] = ["The engine wins.", "It is a draw.", "You win."];
const LONGEST_LINE: u64 = 4096;

/// A game between a person and an [`Engine`].
///
/// The board is drawn by `Display`. The person types a move as its `Debug` text, where letter case and
/// punctuation may differ, or as `#3` for the third move in the list. The other commands are `moves`,
/// `hint`, `undo`, `help` and `quit`. Any dice are rolled for both sides, and shown.
///
/// ```
/// use plyward::games::tictactoe::{Lines, TicTacToe};
/// use plyward::{Limits, Outcome, Searcher, play::Play};
///
/// let (typed, mut screen) = ("2\n3\n4\n6\n7\n8\n9\n".as_bytes(), Vec::new());
/// let mut engine = Searcher::new(Lines::new());
/// // In a terminal, pass `std::io::stdin().lock()` and `std::io::stdout()`.
/// let result = Play::new(Limits::new().depth(9)).run(TicTacToe::new(), &mut engine, typed, &mut screen)?;
/// assert_eq!(result, Some(Outcome::Loss));
/// # Ok::<(), std::io::Error>(())
/// ```
#[must_use]
pub struct Play<P: Position> {
    limits: Limits,
    engine_first: bool,
    seed: u64,
    notation: ReadMove<P>,
}

/// A move with its player, or the outcome of a roll with none.
type Played<P> = (Option<Player>, <P as Position>::Move, <P as Position>::Undo);

enum Answer<M> {
    Move(M),
    Hint,
    Undo,
    Quit,
}

impl<P: Position> Play<P> {
    /// A game in which the person moves first, and the engine searches within `limits`. With no limit, the
    /// engine searches to the end of the game, which in most games takes forever.
    ///
    /// If the limits include a [game clock](Limits::game_clock), each side gets its own copy, and loses
    /// when its time runs out, unless the opponent [cannot win](Position::can_win). `undo` gives no time
    /// back.
    pub fn new(limits: Limits) -> Self {
        Self { limits, engine_first: false, seed: 1, notation: |_, _| None }
    }

    /// Lets the engine move first.
    pub fn engine_first(self, engine_first: bool) -> Self {
        Self { engine_first, ..self }
    }

    /// Sets the seed of the dice. The default is 1. After `undo`, the dice repeat the same rolls.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Accepts the moves that `notation` can read, in addition to their usual names.
    pub fn notation(self, notation: fn(&P, &str) -> Option<P::Move>) -> Self {
        Self { notation, ..self }
    }

    /// Plays one game. Returns how it ended for the person, or `None` if they quit or the input ended.
    ///
    /// # Errors
    /// If reading or writing fails, or a search does. A search's [`Error`](crate::Error) is wrapped in the
    /// I/O error.
    pub fn run(
        &self,
        position: P,
        engine: &mut (impl Engine<P> + ?Sized),
        input: impl BufRead,
        output: impl Write,
    ) -> io::Result<Option<Outcome>>
    where
        P: Display,
    {
        self.run_drawn(position, |position, _| position.to_string(), engine, input, output)
    }

    /// `draw` gets a position and the moves that were played.
    pub(crate) fn run_drawn(
        &self,
        mut position: P,
        draw: fn(&P, &[&P::Move]) -> String,
        engine: &mut (impl Engine<P> + ?Sized),
        mut input: impl BufRead,
        mut output: impl Write,
    ) -> io::Result<Option<Outcome>> {
        let person = if self.engine_first { position.turn().other() } else { position.turn() };
        let mut history: Vec<Played<P>> = Vec::new();
        let mut clocks = self.limits.game_clock.map(|clock| [clock.timed_here(); 2]);
        let mut stopwatch = self.limits.start_stopwatch();
        writeln!(output, "You are the {} player. {HELP}", ["first", "second"][person.index()])?;
        loop {
            let mover = position.turn();
            let for_person = |outcome| if mover == person { outcome } else { opposite(outcome) };
            let board = draw(&position, &Vec::from_iter(history.iter().map(|(_, mv, _)| mv)));
            if let Some(outcome) = position.outcome().map(for_person) {
                writeln!(output, "\n{board}\n\n{}", VERDICTS[outcome as usize])?;
                return Ok(Some(outcome));
            }
            if position.is_chance() {
                let outcome = self.roll(&position, &history)?;
                let roller = if mover == person { "You roll" } else { "The engine rolls" };
                writeln!(output, "{roller} {outcome:?}.")?;
                let undo = position.make(&outcome);
                history.push((None, outcome, undo));
                continue;
            }
            let mut limits = self.limits.clone();
            limits.game_clock = clocks.map(|clocks| clocks[mover.index()]);
            let answer = if mover == person {
                writeln!(output, "\n{board}\n")?;
                if let Some(clocks) = clocks {
                    let own = reading(clocks[person.index()], stopwatch.elapsed());
                    let other = reading(clocks[person.other().index()], Duration::ZERO);
                    writeln!(output, "You have {own}, and the engine has {other}.")?;
                }
                self.ask(&position, &mut input, &mut output)?
            } else {
                let (mv, remark) = think(&mut position, engine, &limits)?;
                writeln!(output, "The engine plays {mv:?} ({remark}).")?;
                Answer::Move(mv)
            };
            match answer {
                Answer::Move(mv) => {
                    if let Some(clock) = clocks.as_mut().map(|clocks| &mut clocks[mover.index()]) {
                        let Some(left) = clock.after_move(stopwatch.elapsed()) else {
                            let outcome = for_person(outcome_on_time(&position));
                            writeln!(output, "\n{}", verdict_on_time(mover == person, outcome))?;
                            return Ok(Some(outcome));
                        };
                        (*clock, stopwatch) = (left, limits.start_stopwatch());
                    }
                    let undo = position.make(&mv);
                    history.push((Some(mover), mv, undo));
                }
                Answer::Hint => {
                    let (mv, remark) = think(&mut position, engine, &limits.level(10))?;
                    writeln!(output, "Hint: {mv:?} ({remark}).")?;
                }
                Answer::Undo => {
                    let Some(own) = history.iter().rposition(|it| it.0 == Some(person)) else {
                        writeln!(output, "You have no move to take back.")?;
                        continue;
                    };
                    history.drain(own..).rev().for_each(|(_, mv, undo)| position.unmake(&mv, undo));
                }
                Answer::Quit => {
                    return writeln!(output, "\nThe game is left unfinished.").map(|()| None);
                }
            }
        }
    }

    /// The outcome depends only on the seed, and on how many rolls came before.
    fn roll(&self, position: &P, history: &[Played<P>]) -> io::Result<P::Move> {
        let roll = Roll::of(position).map_err(|mut error| {
            history.iter().rev().for_each(|(_, mv, _)| error.prepend(mv));
            io::Error::other(error)
        })?;
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let earlier = history.iter().filter(|(player, ..)| player.is_none());
        let bits = earlier.fold(generator.next_u64(), |_, _| generator.next_u64());
        Ok(roll.draw(bits).clone())
    }

    fn ask(
        &self,
        position: &P,
        input: &mut impl BufRead,
        output: &mut impl Write,
    ) -> io::Result<Answer<P::Move>> {
        let legal = legal_moves(position);
        loop {
            write!(output, "Your move: ")?;
            output.flush()?;
            let mut line = Vec::new();
            if input.take(LONGEST_LINE).read_until(b'\n', &mut line)? == 0 {
                return Ok(Answer::Quit);
            }
            let line = String::from_utf8_lossy(&line);
            let text = line.trim_start_matches('\u{FEFF}').trim();
            if let Some(mv) = self.read_move(position, &legal, text) {
                return Ok(Answer::Move(mv));
            }
            match text.to_lowercase().as_str() {
                "" => {}
                "hint" => return Ok(Answer::Hint),
                "undo" => return Ok(Answer::Undo),
                "quit" | "exit" | "q" => return Ok(Answer::Quit),
                "help" | "?" => writeln!(output, "{HELP}")?,
                "moves" => writeln!(output, "Legal moves: {}", list(&legal))?,
                _ => {
                    writeln!(output, "{text:?} is an illegal move. Legal moves: {}", list(&legal))?
                }
            }
        }
    }

    fn read_move(&self, position: &P, legal: &[P::Move], text: &str) -> Option<P::Move> {
        let words = |text: &str| -> Vec<String> {
            let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            words.map(str::to_lowercase).collect()
        };
        if let Some(number) = text.strip_prefix('#') {
            return legal.get(number.parse::<usize>().ok()?.checked_sub(1)?).cloned();
        }
        let exact = legal.iter().find(|mv| format!("{mv:?}") == text).cloned();
        exact.or_else(|| (self.notation)(position, text)).or_else(|| {
            // A leading minus is part of a number, not punctuation.
            let is_alike = |name: &str| !text.starts_with('-') && words(name) == words(text);
            let mut alike = legal.iter().filter(|mv| is_alike(&format!("{mv:?}")));
            alike.next().filter(|_| !text.is_empty() && alike.next().is_none()).cloned()
        })
    }
}

/// The engine's move, and a remark on what it found.
fn think<P: Position>(
    position: &mut P,
    engine: &mut (impl Engine<P> + ?Sized),
    limits: &Limits,
) -> io::Result<(P::Move, String)> {
    let report = engine.search(position, limits).map_err(io::Error::other)?;
    let mv = report.best_move.ok_or_else(|| io::Error::other("the game is over"))?;
    let at_least = if report.bound == Bound::Lower { "at least " } else { "" };
    let remark = match report.value {
        Some(Value::Score(_)) if !report.visits.is_empty() => {
            let mean = report.visits.iter().find(|it| it.mv == mv).map_or(0.0, |it| it.mean);
            format!("mean result {mean:+.2}, {} playouts", report.stats.playouts)
        }
        Some(value) => format!("value {at_least}{}, depth {}", value_text(value), report.depth),
        None => "unsearched".into(),
    };
    Ok((mv, remark))
}

/// The outcome for the other player.
fn opposite(outcome: Outcome) -> Outcome {
    Outcome::from_points(Outcome::Draw, outcome)
}

/// What a clock shows once it has been `running` for so long, as in `4:59.3`.
fn reading(clock: GameClock, running: Duration) -> String {
    let tenths = clock.remaining().saturating_sub(running).as_millis() / 100;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

/// `is_person` tells whose time has run out, and `outcome` is the person's.
fn verdict_on_time(is_person: bool, outcome: Outcome) -> String {
    let whose = if is_person { "Your" } else { "The engine's" };
    let verdict = match outcome {
        Outcome::Draw => "The other side cannot win, so it is a draw.",
        _ => VERDICTS[outcome as usize],
    };
    format!("{whose} time has run out. {verdict}")
}

/// Short names stand in a row. Long ones get a line and a number each, to save typing them.
fn list(moves: &[impl fmt::Debug]) -> String {
    let names: Vec<String> = moves.iter().map(|mv| format!("{mv:?}")).collect();
    if names.iter().all(|name| name.len() <= 6 && !name.contains(' ')) {
        return names.join(" ");
    }
    (1..).zip(names).map(|(number, name)| format!("\n  #{number} {name}")).collect()
}

impl<P: Position> fmt::Debug for Play<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Play")
            .field("limits", &self.limits)
            .field("engine_first", &self.engine_first)
            .finish_non_exhaustive()
    }
}
