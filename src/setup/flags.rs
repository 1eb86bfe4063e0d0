//! Options and limits as text: the flags that the command takes, and that a program may write too.

use std::fs::{self, File};
use std::io::BufReader;
use std::str::FromStr;

use super::numbers::{between, duration, plies, whole};
use super::options::{Options, Stored};
use crate::retrograde::Endings;
use crate::{Error, Limits};

type Set<T> = fn(&mut T, &str) -> Result<(), String>;

/// A flag that sets part of a `T`.
pub(crate) struct Flag<T> {
    pub field: &'static str,
    /// What the help calls its value. A switch has none.
    pub value: Option<&'static str>,
    pub help: &'static str,
    pub is_given: fn(&T) -> bool,
    pub set: Set<T>,
}

/// The flag for an optional `$field`, whose value `$read` parses.
macro_rules! flag {
    ($field:ident, $value:literal, $help:literal, $read:expr) => {
        Flag {
            field: stringify!($field),
            value: Some($value),
            help: $help,
            is_given: |it| it.$field.is_some(),
            set: |it, text| $read(text).map(|value| it.$field = Some(value)).map_err(String::from),
        }
    };
}

pub(super) use flag;

impl<T> Flag<T> {
    pub const fn switch(
        field: &'static str,
        help: &'static str,
        is_given: fn(&T) -> bool,
        set: Set<T>,
    ) -> Self {
        Self { field, value: None, help, is_given, set }
    }

    pub fn name(&self) -> String {
        self.field.replace('_', "-")
    }

    fn apply(&self, target: &mut T, value: Option<&str>) -> Result<(), String> {
        match (self.value, value) {
            _ if (self.is_given)(target) => Err("it is given twice".into()),
            (Some(_), None) => Err("it needs a value".into()),
            (None, Some(_)) => Err("it takes no value".into()),
            _ => (self.set)(target, value.unwrap_or("")),
        }
    }
}

pub(crate) const LIMIT_FLAGS: &[Flag<Limits>] = &[
    flag!(depth, "N", "Plies to look ahead; for a synthetic tree, also its depth", plies),
    flag!(nodes, "N", "Nodes to visit, such as 50000, 10k or 1e6", whole),
    flag!(playouts, "N", "Playouts to make, with --algorithm mcts", whole),
    flag!(time, "TIME", "Time to take, such as 500ms, 2s or 1.5m", duration),
];

/// Splits flags into words, as a shell would.
pub(crate) fn words(text: &str) -> Result<Vec<String>, String> {
    shlex::split(text).ok_or_else(|| "a quote is not closed".into())
}

/// Gives `set` the name of each flag in `text`, and its value if it has one.
pub(crate) fn read_flags(
    text: &str,
    mut set: impl FnMut(&str, Option<&str>) -> Result<(), String>,
) -> Result<(), String> {
    let mut words = words(text)?.into_iter().peekable();
    while let Some(word) = words.next() {
        let flag = word.strip_prefix("--").ok_or(format!("expected a flag, and not {word:?}"))?;
        let (name, value) = match flag.split_once('=') {
            Some((name, value)) => (name, Some(value.into())),
            None => (flag, words.next_if(|next| !next.starts_with("--"))),
        };
        set(name, value.as_deref()).map_err(|reason| format!("--{name}: {reason}"))?;
    }
    Ok(())
}

impl Options {
    pub(crate) fn set(&mut self, name: &str, value: Option<&str>) -> Result<(), String> {
        if let Some(flag) = Self::FLAGS.iter().find(|flag| flag.name() == name) {
            return flag.apply(self, value);
        }
        if let Some(flag) = LIMIT_FLAGS.iter().find(|flag| flag.name() == name) {
            return flag.apply(self.limits.get_or_insert_default(), value);
        }
        match (name, value) {
            ("no-limit", None) => self.limits = Some(self.limits.take().unwrap_or_default()),
            ("seed", Some(text)) => self.seed = Some(whole(text)?),
            ("opening-plies", Some(text)) => self.opening_plies = Some(between(0, 1000)(text)?),
            _ => return Err("there is no such flag here, or its value is missing".into()),
        }
        Ok(())
    }

    pub(super) fn with_flag(self, name: &str, value: &str) -> Self {
        let mut own = Self::new();
        own.fault = own.set(name, Some(value)).err().map(|reason| format!("--{name}: {reason}"));
        own.over(&self)
    }

    /// The names of the search flags that are given.
    pub(crate) fn given(&self) -> impl Iterator<Item = String> {
        Self::FLAGS.iter().filter(|flag| (flag.is_given)(self)).map(Flag::name)
    }
}

/// Reads flags as the command takes them. Invalid text gives an error when the options are used.
impl<T: AsRef<str> + ?Sized> From<&T> for Options {
    fn from(flags: &T) -> Self {
        from_text(flags.as_ref())
    }
}

fn from_text(flags: &str) -> Options {
    let mut options = Options::new();
    options.fault = read_flags(flags, |name, value| options.set(name, value)).err();
    options
}

pub(super) fn read_text<T: FromStr<Err = Error>>(path: &str) -> Result<Stored<T>, String> {
    let text = fs::read_to_string(path).map_err(|error| format!("cannot read {path}: {error}"))?;
    let content = text.parse().map_err(|error: Error| error.to_string())?;
    Ok(Stored { path: path.into(), content })
}

pub(super) fn read_endings(path: &str) -> Result<Stored<Endings>, String> {
    let endings = File::open(path).and_then(|file| Endings::read(BufReader::new(file)));
    Ok(Stored { path: path.into(), content: endings.map_err(|error| error.to_string())? })
}
