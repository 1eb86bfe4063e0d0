//! How another program is started, greeted and given its options.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use super::process::Process;
use crate::setup::flags::words;
use crate::{Error, Limits};

/// The time that a program has to get ready.
const STARTUP: Duration = Duration::from_secs(10);

/// An engine in another process, which speaks UGI. Each [`engine`](Self::engine) has a process to itself, which a
/// later engine reuses. All the processes end when the `Program` is dropped.
///
/// ```no_run
/// use plyward::games::connect4;
/// use plyward::{Limits, lab::Match, ugi::Program};
///
/// let (game, old) = (connect4::game(), Program::new("./old ugi connect4")?.option("Hash", "64"));
/// let results = Match::new(Limits::new().depth(8))
///     .contender("new", || game.engine())
///     .contender("old", || old.engine())
///     .run_named(&[("startpos moves 4 4".into(), "44".parse()?)])?;
/// # Ok::<(), plyward::Error>(())
/// ```
#[derive(Debug, Default)]
#[must_use]
pub struct Program {
    pub(crate) words: Vec<String>,
    pub(crate) options: Vec<(String, String)>,
    pub(crate) timeout: Option<Duration>,
    pub(super) may_speak_uci: bool,
    /// What its `id game` must be, if it sends one.
    pub(crate) game: Option<String>,
    /// Has the stop handle that cuts a wait between searches short.
    pub(crate) while_starting: Limits,
    pub(super) idle: Mutex<Vec<Session>>,
}

/// A process that is ready, with what it has said of itself.
#[derive(Debug)]
pub(crate) struct Session {
    pub(super) process: Process,
    pub(super) dialect: &'static str,
    pub(super) takes_seed: bool,
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub name: String,
}

impl Program {
    /// The program that `command` runs. The command is split into words as a shell would split it, but no shell is
    /// run.
    ///
    /// # Errors
    /// If the command is empty, or a quote in it is not closed.
    pub fn new(command: &str) -> Result<Self, Error> {
        // On Windows a backslash belongs to a path.
        let command = if cfg!(windows) { command.replace('\\', r"\\") } else { command.into() };
        match words(&command).map_err(Error::Setting)? {
            words if words.is_empty() => Err(Error::setting("the program's command is empty")),
            words => Ok(Self { words, ..Self::default() }),
        }
    }

    /// Sends this option with `setoption` when the program starts. For a button option, pass an empty value.
    pub fn option(mut self, name: &str, value: &str) -> Self {
        self.options.push((name.trim().into(), value.trim().into()));
        self
    }

    /// How far a move may overrun its time limit. The default is 3 seconds, or a minute for a move with no time
    /// limit.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Lets the program speak UCI, as chess engines do.
    pub fn or_uci(self) -> Self {
        Self { may_speak_uci: true, ..self }
    }

    pub(super) fn ask(
        &self,
        process: &mut Process,
        commands: &str,
        is_last: &mut dyn FnMut(&[&str]) -> bool,
    ) -> Result<(), String> {
        let patience = self.timeout.map_or(STARTUP, |timeout| timeout.max(STARTUP));
        process.ask(commands, patience, &self.while_starting, is_last)
    }

    pub(super) fn start(&self) -> Result<Session, Error> {
        self.greet().map_err(|fault| {
            Error::Setting(format!("the program {:?} {fault}", self.words.join(" ")))
        })
    }

    fn greet(&self) -> Result<Session, String> {
        let mut process =
            Process::start(&self.words).map_err(|error| format!("cannot start: {error}"))?;
        let (mut name, mut dialect, mut offered, mut fault) =
            (String::new(), "ugi", HashMap::new(), None);
        let mut hear = |words: &[&str]| match words {
            ["id", "name", rest @ ..] => name = rest.join(" "),
            ["id", "game", rest @ ..] => {
                let other = self.game.as_ref().filter(|game| **game != rest.join(" "));
                fault = other.map(|game| format!("plays {}, and not {game}", rest.join(" ")));
            }
            ["option", "name", rest @ ..] => {
                let end = |key, default| after(rest, key).unwrap_or(default);
                let range = end("min", i64::MIN)..=end("max", i64::MAX);
                offered.insert(before(rest, "type").to_lowercase(), range);
            }
            ["info", "string", "error:", rest @ ..] if rest.first() != Some(&"unknown") => {
                fault = Some(format!("says {:?}", rest.join(" ")))
            }
            ["uciok"] => dialect = "uci",
            ["ugiok"] => dialect = "ugi",
            _ => {}
        };
        // A program passes over a greeting that it does not know. A program that knows both follows the last.
        let (hello, known) =
            if self.may_speak_uci { ("uci\nugi", "UGI or UCI") } else { ("ugi", "UGI") };
        let greeted = self.ask(&mut process, hello, &mut |words| {
            hear(words);
            words == ["ugiok"] || self.may_speak_uci && words == ["uciok"]
        });
        greeted.map_err(|fault| format!("does not speak {known}: it {fault}"))?;
        let set = |(name, value): &(String, String)| {
            let value = if value.is_empty() { value.clone() } else { format!(" value {value}") };
            format!("setoption name {name}{value}").replace(['\n', '\r'], " ") + "\n"
        };
        let commands = self.options.iter().map(set).collect::<String>() + "isready";
        self.ask(&mut process, &commands, &mut |words| {
            hear(words);
            words == ["readyok"]
        })?;
        // Most programs pass over a bad option in silence.
        for (name, value) in self.options.iter().filter(|_| !offered.is_empty()) {
            let range =
                offered.get(&name.to_lowercase()).ok_or(format!("has no option {name:?}"))?;
            if *range.end() < i64::MAX && !value.parse().is_ok_and(|it| range.contains(&it)) {
                return Err(format!(
                    "takes {name} from {} to {}, not {value:?}",
                    range.start(),
                    range.end()
                ));
            }
        }
        let takes_seed = offered.contains_key("gameseed");
        fault.map_or(Ok(Session { process, dialect, takes_seed, name }), Err)
    }
}

/// The text up to the word `key`.
pub(super) fn before(words: &[&str], key: &str) -> String {
    words.split(|word| *word == key).next().unwrap_or_default().join(" ")
}

/// The number that follows the word `key`.
pub(super) fn after<T: std::str::FromStr>(words: &[&str], key: &str) -> Option<T> {
    words.windows(2).find(|pair| pair[0] == key)?[1].parse().ok()
}
