//! Gives clap the flags of [`Options`] and [`Limits`], which the library declares.

use std::path::Path;
use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::cli::io::input::Input;
use crate::setup::flags::{Flag, LIMIT_FLAGS};
use crate::setup::{Method, Stored};
use crate::{Error, Limits, Options};

/// The flags that `compare` takes several times.
const REPEATABLE: [&str; 4] = ["algorithm", "order", "evaluator", "table"];

/// The flags of one search.
#[derive(Args, Clone)]
pub struct SearchArgs {
    #[command(flatten)]
    pub limits: Limits,
    #[command(flatten)]
    pub options: Options,
}

/// The search flags without those that are [repeatable](REPEATABLE).
#[derive(Clone)]
pub struct Switches(pub Options);

pub fn algorithm_parser() -> impl TypedValueParser<Value = Method> {
    let name = |(method, alias): (Method, _)| PossibleValue::new(method.to_string()).aliases(alias);
    PossibleValuesParser::new(Method::ALL.map(name)).try_map(|name| Method::named(&name))
}

/// Reads a text file as users may have saved it.
pub fn read<T: FromStr<Err = Error>>(path: &str) -> Result<Stored<T>, String> {
    let text = Input::open(Path::new(path)).and_then(|mut input| input.read_all());
    let content = text.map_err(|it| it.to_string())?.parse().map_err(|it: Error| it.to_string())?;
    Ok(Stored { path: path.into(), content })
}

/// A flag whose value is a `T` with only that flag set.
fn arg<T: Default + Clone + Send + Sync>(flag: &'static Flag<T>) -> Arg {
    let alone = |text: &str| {
        let mut alone = T::default();
        (flag.set)(&mut alone, text).map(|()| alone)
    };
    let arg = Arg::new(flag.name()).long(flag.name()).help(flag.help.trim()).value_parser(alone);
    match flag.value {
        Some(name) => arg.value_name(name),
        None => arg.action(ArgAction::Set).num_args(0).default_missing_value(""),
    }
}

fn search_arg(flag: &'static Flag<Options>) -> Arg {
    let (arg, none) = (arg(flag), Options::new);
    match &*flag.name() {
        "algorithm" => {
            let alone = move |method| Options { algorithm: Some(method), ..none() };
            arg.ignore_case(true).value_parser(algorithm_parser().map(alone))
        }
        "weights" => arg.value_parser(move |path: &str| {
            read(path).map(|it| Options { weights: Some(it), ..none() })
        }),
        "learned" => arg.value_parser(move |path: &str| {
            read(path).map(|it| Options { learned: Some(it), ..none() })
        }),
        "deepening" => arg.conflicts_with("no-deepening"),
        _ => arg,
    }
}

fn switches() -> impl Iterator<Item = &'static Flag<Options>> {
    Options::FLAGS.iter().filter(|flag| !REPEATABLE.contains(&&*flag.name()))
}

fn given<T: Clone + Send + Sync + 'static>(
    flags: impl IntoIterator<Item = &'static Flag<T>>,
    matches: &ArgMatches,
) -> impl Iterator<Item = &T> {
    flags.into_iter().filter_map(|flag| matches.get_one(&flag.name()))
}

fn joined<'a>(options: impl Iterator<Item = &'a Options>) -> Options {
    options.fold(Options::new(), |all, one| one.over(&all))
}

/// Lets clap's derived structs hold a `$type`.
macro_rules! flatten {
    ($type:ty, $add:expr, $read:expr) => {
        #[doc(hidden)]
        impl Args for $type {
            fn augment_args(command: Command) -> Command {
                $add(command)
            }
            fn augment_args_for_update(command: Command) -> Command {
                $add(command)
            }
        }

        #[doc(hidden)]
        impl FromArgMatches for $type {
            fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
                Ok($read(matches))
            }
            fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
                Self::from_arg_matches(matches).map(|new| *self = new)
            }
        }
    };
}

flatten!(
    Options,
    |it: Command| it.next_help_heading("Search").args(Options::FLAGS.iter().map(search_arg)),
    |matches| joined(given(Options::FLAGS, matches))
);
flatten!(Switches, |it: Command| it.args(switches().map(search_arg)), |matches| {
    Switches(joined(given(switches(), matches)))
});
flatten!(
    Limits,
    |it: Command| {
        it.next_help_heading("Limits (the first one reached ends the search)")
            .args(LIMIT_FLAGS.iter().map(arg))
    },
    |matches| {
        given(LIMIT_FLAGS, matches).fold(Limits::new(), |all, one| Limits {
            depth: one.depth.or(all.depth),
            nodes: one.nodes.or(all.nodes),
            playouts: one.playouts.or(all.playouts),
            time: one.time.or(all.time),
            ..all
        })
    }
);
