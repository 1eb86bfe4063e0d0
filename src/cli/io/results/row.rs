//! What a result file holds.

use std::fmt::{self, Display, Write};
use std::hash::Hasher;

use crate::lab::Tally;
use crate::lab::matches::{GameRecord, Sprt};
pub use crate::lab::roster::MOST_CONTENDERS;
use crate::lab::summary::Summary;
use crate::lab::trial::Run;
use crate::sort::sort_by;

/// Raise this when a change would make an older release misread the rows, and keep reading the old
/// ones. A new column needs no new format: readers pass over those that they do not know.
pub const FORMAT: u64 = 2;
/// The most values that a sweep can have.
pub const MOST_POINTS: usize = 1000;
/// The most games that a pairing can have.
pub const MOST_GAMES: u64 = 100_000_000;

/// What tells one comparison or match from another.
#[derive(Clone, Debug, PartialEq)]
pub struct Identity(String);

impl Identity {
    /// A hash of `meaning`. It starts with a letter, so that no spreadsheet takes it for a number.
    pub fn of(meaning: impl Display) -> Self {
        Self(format!("c{:016x}", fingerprint(meaning)))
    }

    pub fn read(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let digits = text.strip_prefix('c').filter(|digits| digits.len() == 16)?;
        digits.bytes().all(|digit| digit.is_ascii_hexdigit()).then_some(Self(text))
    }

    /// Format 1 records only the command. The order of different flags means nothing.
    pub fn of_command(command: &str) -> Self {
        let mut flags: Vec<Vec<String>> = vec![Vec::new()];
        for word in shlex::split(command).unwrap_or(vec![command.into()]) {
            match (word.starts_with("--"), flags.last_mut()) {
                (false, Some(flag)) => flag.push(word),
                _ => flags.push(word.splitn(2, '=').map(String::from).collect()),
            }
        }
        sort_by(&mut flags[1..], |a, b| a[0].cmp(&b[0]));
        Self::of(format_args!("{flags:?}"))
    }
}

impl Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A hash of `text` that is the same on every platform. The text is never held whole.
pub fn fingerprint(text: impl Display) -> u64 {
    struct Sink(fnv::FnvHasher);

    impl Write for Sink {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.write(text.as_bytes());
            Ok(())
        }
    }

    let mut sink = Sink(fnv::FnvHasher::default());
    let _ = write!(sink, "{text}");
    sink.0.finish()
}

/// What kind of run the rows come from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Comparison,
    Match(Option<Sprt>),
}

impl Kind {
    /// The name of the whole run, and that of one piece of its work.
    pub fn nouns(self) -> (&'static str, &'static str) {
        if self == Self::Comparison { ("comparison", "trial") } else { ("match", "game") }
    }

    /// What to call a run of the kind `theirs` that is not ours.
    pub fn other(self, theirs: Self) -> String {
        let (ours, theirs) = (self.nouns().0, theirs.nouns().0);
        format!("another {}", if ours == theirs { ours } else { "kind of run" })
    }

    pub fn sprt(self) -> Option<Sprt> {
        if let Self::Match(test) = self { test } else { None }
    }
}

/// What a comparison or a match consists of. A match's points are its pairings, and its trials are games.
#[derive(Clone, Debug)]
pub struct Design {
    pub kind: Kind,
    pub identity: Identity,
    /// The command as it was typed. Empty if no row that was read has it.
    pub command: String,
    /// Names and values that let a report stand alone: the game, the limits, the contenders and so
    /// on. Empty if no row that was read has them.
    pub setup: Vec<(String, String)>,
    /// The swept parameter, if there is one.
    pub parameter: Option<String>,
    /// The swept values. Empty if no row that was read has them.
    pub values: Vec<f64>,
    /// How many values there are, or 1.
    pub points: usize,
    /// The trials at each value.
    pub trials: u64,
    pub contenders: usize,
}

impl Design {
    /// A match stays the same when it is given more games.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let shape = |it: &Self| {
            (it.kind, it.points, it.contenders, (it.kind == Kind::Comparison).then_some(it.trials))
        };
        self.identity == other.identity && shape(self) == shape(other)
    }

    /// Why this is not [the same](Self::is_same_as) as `other`, as far as the rows tell.
    pub fn difference(&self, other: &Self) -> String {
        match (&self.command[..], &other.command[..]) {
            ("", _) | (_, "") => "their flags or their positions differ".into(),
            (ours, theirs) if ours == theirs => format!(
                "both are `{ours}`, so the rules have changed, or their positions, defaults or releases differ"
            ),
            (ours, theirs) => format!("`{ours}` against `{theirs}`"),
        }
    }

    /// The line of the setup with this name.
    pub fn fact(&self, wanted: &str) -> Option<&str> {
        self.setup.iter().find(|(name, _)| name == wanted).map(|it| it.1.as_str())
    }

    /// The settings of each contender, as far as the rows tell them.
    pub fn contender_facts(&self) -> impl Iterator<Item = &str> {
        self.setup.iter().filter(|(name, _)| name.starts_with("Contender ")).map(|it| it.1.as_str())
    }

    /// The depth limit at the point with this swept value, as far as the rows tell it.
    pub fn depth(&self, value: Option<f64>) -> Option<u16> {
        if self.parameter.as_deref() == Some("depth") {
            return value.map(|depth| depth as u16);
        }
        // Format 1 records only the command.
        let text = self.fact("Limits").unwrap_or(&self.command);
        let mut words = text.split([' ', ',', '=']).map(|word| word.trim_start_matches("--"));
        words.find(|&word| word == "depth").and(words.next())?.parse().ok()
    }

    pub fn rows_per_trial(&self) -> usize {
        if self.kind == Kind::Comparison { self.contenders } else { 1 }
    }
}

/// A row of either kind.
#[derive(Clone, Debug)]
pub enum Entry {
    Run(Box<Row>),
    Game(Box<GameRow>),
}

impl Entry {
    pub fn into_run(self) -> Option<Row> {
        if let Self::Run(row) = self { Some(*row) } else { None }
    }

    pub fn game(&self) -> Option<&GameRow> {
        if let Self::Game(row) = self { Some(row) } else { None }
    }

    pub fn behaviour(&self) -> &[Identity] {
        match self {
            Self::Run(row) => &row.behaviour,
            Self::Game(row) => &row.behaviour,
        }
    }

    /// What behaves otherwise in this row than in the `other` fingerprints of the same contenders.
    pub fn change_from(&self, other: &[Identity]) -> Option<String> {
        let place = self.behaviour().iter().zip(other).position(|(ours, theirs)| ours != theirs)?;
        let name = match (self, place) {
            (_, 0) => return Some("the rules have changed".into()),
            (Self::Run(row), _) => &row.name,
            (Self::Game(row), _) => &row.names[usize::from(place > 1)],
        };
        Some(format!("the search of contender {name} has changed"))
    }
}

/// One game, with the names of its pairing's first and second contender.
#[derive(Clone, Debug)]
pub struct GameRow {
    pub names: [String; 2],
    pub game: GameRecord,
    /// The fingerprints of the rules and of those two. Release 0.2 wrote none.
    pub behaviour: Vec<Identity>,
}

/// What one contender did in one trial.
#[derive(Clone, Debug)]
pub struct Row {
    /// The place of the swept value among the others, and that value.
    pub point: usize,
    pub sweep_value: Option<f64>,
    pub trial: u64,
    pub contender: usize,
    pub name: String,
    /// As `--position` takes it.
    pub position: Option<String>,
    pub uniform_width: Option<u32>,
    /// Only rows of release 0.1 have this. Nothing reads it, but resuming must not lose it.
    pub minimal: Option<f64>,
    pub run: Run,
    /// The fingerprints of the rules and of the contender. Release 0.2 wrote none.
    pub behaviour: Vec<Identity>,
}

/// The results of a comparison or a sweep.
pub struct Results {
    pub design: Design,
    /// One for each point that has trials, with its swept value.
    pub summaries: Vec<(Option<f64>, Summary)>,
    /// The tally of each summary, by which the values of a sweep are compared with each other.
    pub tallies: Vec<Tally>,
}
