//! The flags that split a long run among cores, machines and sittings.

use std::path::PathBuf;

use super::growing_file;
use super::row_file::RowFile;
use crate::MAX_THREADS;
use crate::cli::claims::Claims;
use crate::cli::failure::{Result, refuse};
use crate::cli::numbers::between;
use crate::cli::output::{Format, Printer};
use crate::lab::results::row::Design;

#[derive(clap::Args)]
pub struct ShareArgs {
    /// Write each trial or game to this .csv or .jsonl file as soon as it is done; - is standard output
    #[arg(long, value_name = "FILE")]
    pub rows: Option<PathBuf>,
    /// Run only what the --rows file lacks
    #[arg(long, requires = "rows")]
    pub resume: bool,
    /// Run only part I of N, counted from 1; `merge` joins the --rows files
    #[arg(long, value_name = "I/N", requires = "rows", value_parser = shard)]
    shard: Option<(u64, u64)>,
    /// Trials or games to run at once [default: all cores]
    #[arg(long, value_name = "N", value_parser = between(1, MAX_THREADS as u32))]
    pub jobs: Option<u32>,
}

fn shard(text: &str) -> std::result::Result<(u64, u64), &'static str> {
    let numbers =
        text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
    numbers
        .filter(|(part, parts)| (1..=*parts).contains(part))
        .ok_or("expected I/N with I from 1 to N, such as 2/8")
}

impl ShareArgs {
    pub fn claim(&self, claims: &mut Claims) -> Result<()> {
        let Some(rows) = &self.rows else { return Ok(()) };
        refuse(
            self.resume && growing_file::is_stream(rows),
            "--resume",
            "reads the --rows file, so that must be an ordinary file",
        )?;
        growing_file::claim("--rows", rows, self.resume, claims)
    }

    pub fn shards(&self) -> u64 {
        self.shard.map_or(1, |(_, parts)| parts)
    }

    /// Shards take turns, through all the points: swept values, or pairings.
    pub fn is_mine(&self, point: usize, number: u64, at_each_point: u64) -> bool {
        let (part, parts) = self.shard.unwrap_or((1, 1));
        (u128::from(at_each_point) * point as u128 + u128::from(number)) % u128::from(parts)
            == u128::from(part - 1)
    }

    pub fn row_file(&self, design: &Design, printer: &Printer) -> Result<Option<RowFile>> {
        let prefers_csv = printer.format == Format::Csv;
        self.rows.as_ref().map(|rows| RowFile::new(rows, design, prefers_csv)).transpose()
    }
}
