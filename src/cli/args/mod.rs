//! The flags that several commands share. Each command's own stand beside that command.

pub mod numbers;
pub mod search;
pub mod trees;

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::{Args, FromArgMatches};

use numbers::whole;

/// Reads flags that stand inside other text: a contender's, or a tree's.
pub fn parse<T: Args + FromArgMatches>(
    words: impl IntoIterator<Item = String>,
) -> Result<T, String> {
    let command = clap::Command::new("flags").no_binary_name(true).disable_help_flag(true);
    let matches = T::augment_args(command).allow_negative_numbers(true).try_get_matches_from(words);
    matches.and_then(|matches| T::from_arg_matches(&matches)).map_err(|error| {
        let message = error.to_string();
        message.split("\n\nUsage").next().unwrap_or("").trim_start_matches("error: ").trim().into()
    })
}

/// A word as a shell must be given it.
pub fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_+=.,:/".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Where a command's positions come from.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Game")]
pub struct GameArgs {
    /// The position: the moves played, or the game's own notation
    #[arg(long, allow_hyphen_values = true)]
    pub position: Option<String>,
    /// A file with one position on each line, optionally with its expected result, or with games in PGN or PDN; - is standard input
    #[arg(long, conflicts_with = "position")]
    pub file: Option<PathBuf>,
    /// The seed for everything random: trees, openings, games, dice and ordering [default: 1]
    #[arg(long, value_name = "N", value_parser = whole::<u64>)]
    pub seed: Option<u64>,
    /// The game's own options that were given, by name. A switch has an empty value.
    #[arg(skip)]
    pub options: BTreeMap<String, String>,
    /// Whether `trace` was told that MIN moves first, which changes what tree text means.
    #[arg(skip)]
    pub has_min_root: bool,
    /// Whether other flags ask for what a tree's whole numbers cannot give: a mean, or a window between them.
    #[arg(skip)]
    pub needs_fractions: bool,
}

impl GameArgs {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }
}
