//! Prints help, wrapped to the terminal. clap's `wrap_help` feature would also wrap a user's own help.

use std::io::{self, Write};

use clap::error::ErrorKind;
use textwrap::core::display_width;

/// Longer lines are hard to read, even where they fit.
const MAX_WIDTH: usize = 100;
/// A description gets this many columns, however narrow the terminal is.
const MIN_DESCRIPTION_WIDTH: usize = 20;

/// Prints the help, the version or the usage error that clap has answered with.
pub fn print(answer: &clap::Error) -> io::Result<()> {
    let terminal = console::Term::stdout().size_checked().map(|(_, columns)| columns.into());
    let width = terminal.or_else(|| std::env::var("COLUMNS").ok()?.parse().ok());
    let width = width.unwrap_or(MAX_WIDTH).min(MAX_WIDTH);
    let help: String =
        answer.render().ansi().to_string().lines().map(|line| wrap(line, width)).collect();
    match answer.kind() {
        ErrorKind::DisplayHelp => write!(anstream::stdout(), "{help}"),
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => write!(anstream::stderr(), "{help}"),
        _ => answer.print(),
    }
}

/// Wraps the description in `line`, which starts after its last run of spaces, within its column.
fn wrap(line: &str, width: usize) -> String {
    let (name, description) = line.split_at(line.rfind("  ").map_or(0, |gap| gap + 2));
    let indent = display_width(name);
    let options = textwrap::Options::new(width.saturating_sub(indent).max(MIN_DESCRIPTION_WIDTH))
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    format!("{name}{}\n", textwrap::wrap(description, options).join(&format!("\n{:indent$}", "")))
}
