//! Results on standard output, in three formats, and messages on standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::cli::failure::Result;
use crate::cli::io::records::{Records, with};
use crate::lab::blocks::aligned;
pub(crate) use crate::lab::blocks::{count, grouped};
use crate::lab::json::{Json, json};
use crate::memory::can_hold;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For people
    #[default]
    Table,
    /// One object on each line
    Json,
    /// A heading, then one row for each result
    Csv,
}

/// Writes a message. If nobody is listening, that is no reason to stop.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Writes to standard output at once.
pub fn print(text: &[u8]) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(text)?;
    output.flush()
}

/// A bar on standard error, which shows only on a terminal. With no length, it is a spinner.
pub fn progress_bar(length: Option<u64>) -> ProgressBar {
    let template =
        if length.is_some() { "{bar:40} {percent}% {msg} ({eta} left)" } else { "{spinner} {msg}" };
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    length
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}

/// Writes one record after another, each at once.
pub struct Printer {
    pub format: Format,
    records: Records,
    /// Whether standard output is taken by a file that was named `-`.
    is_displaced: bool,
}

impl Printer {
    pub fn new(format: Format) -> Self {
        Self { format, records: Records::new(format == Format::Csv), is_displaced: false }
    }

    /// Leaves standard output to a file. The results become messages, for people.
    pub fn displace(&mut self) {
        self.is_displaced = true;
    }

    pub fn is_for_people(&self) -> bool {
        self.format == Format::Table || self.is_displaced
    }

    /// Writes text for people. In the other formats it is a message, to keep the results clean.
    pub fn say(&mut self, text: impl Display) -> Result<()> {
        if self.format == Format::Table && !self.is_displaced {
            writeln!(io::stdout(), "{text}")?;
        } else {
            tell(text);
        }
        Ok(())
    }

    /// Writes records as JSON or CSV, in one piece. All must have the same fields.
    pub fn records(&mut self, records: impl IntoIterator<Item = Json>) -> Result<()> {
        Ok(print(&self.records.text(records)?)?)
    }

    /// Writes one record, and as its last field a list that is never held as JSON values. `list`
    /// hands each item to its argument.
    pub fn long_record(
        &mut self,
        record: Json,
        name: &'static str,
        list: impl Fn(&mut dyn FnMut(Json)),
    ) -> Result<()> {
        let write_list = |output: &mut dyn Write| {
            let (mut written, mut separator) = (write!(output, "["), "");
            list(&mut |item| {
                if written.is_ok() {
                    written = write!(output, "{}{item}", std::mem::replace(&mut separator, ","));
                }
            });
            written.and_then(|()| write!(output, "]"))
        };
        if self.format == Format::Csv {
            let mut text = Guarded::default();
            write_list(&mut text)?;
            let text = Json::String(String::from_utf8(text.0).unwrap_or_default());
            return self.records([with(record, name, text)]);
        }
        let (mut output, record) = (BufWriter::new(io::stdout().lock()), record.to_string());
        write!(output, "{},{}:", record.strip_suffix('}').unwrap_or(&record), json!(name))?;
        write_list(&mut output)?;
        writeln!(output, "}}")?;
        Ok(output.flush()?)
    }

    /// Writes aligned columns. `alignment` has an `l` or an `r` for each.
    pub fn table(&mut self, alignment: &str, rows: &[Vec<String>]) -> Result<()> {
        aligned(alignment, rows).iter().try_for_each(|line| self.say(line))
    }
}

/// Text for one cell, which fails to grow while there is still room for the copies that CSV takes.
#[derive(Default)]
struct Guarded(Vec<u8>);

impl Write for Guarded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let grows = self.0.len() + bytes.len() > self.0.capacity();
        if grows && !can_hold::<u8>(10 * self.0.capacity()) {
            return Err(io::Error::other(
                "there is not enough memory for this as CSV: use --format json",
            ));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A row of a table, from anything that can be displayed.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}

pub(crate) use row;

pub fn or_dash(cell: Option<impl Display>) -> String {
    cell.map_or("-".into(), |cell| cell.to_string())
}
