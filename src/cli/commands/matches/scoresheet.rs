//! Where the games of a match go: into the `--rows` file and the `--pgn` file.

use super::pgn_file::PgnFile;
use crate::cli::commands::row_file::RowFile;
use crate::cli::failure::{Failure, Result};
use crate::lab::results::row::{Design, Entry, GameRow};

pub struct Scoresheet {
    pub rows: Option<RowFile>,
    pub pgn: Option<PgnFile>,
}

impl Scoresheet {
    /// The games of earlier runs, in the order of play.
    pub fn resume(&mut self, design: &Design) -> Result<Vec<GameRow>> {
        let Some(rows) = &mut self.rows else { return Ok(Vec::new()) };
        let entries = rows.resume(design)?.into_values().flatten();
        let mut earlier: Vec<GameRow> = entries.filter_map(Entry::into_game).collect();
        earlier.sort_by_key(|GameRow { game, .. }| (game.number / 2, game.pairing, game.number));
        self.pgn.iter_mut().try_for_each(|pgn| pgn.resume(&earlier))?;
        Ok(earlier)
    }

    /// If the reader of one file has heard enough, the other is still wanted.
    pub fn add(&mut self, row: GameRow) -> Result<()> {
        let entry = [Entry::Game(Box::new(row.clone()))];
        match self.rows.as_mut().map(|rows| rows.write(&entry)) {
            Some(Err(Failure::ClosedPipe)) if self.pgn.is_some() => self.rows = None,
            written => written.unwrap_or(Ok(()))?,
        }
        match self.pgn.as_mut().map(|pgn| pgn.write(&row)) {
            Some(Err(Failure::ClosedPipe)) if self.rows.is_some() => self.pgn = None,
            written => written.unwrap_or(Ok(()))?,
        }
        Ok(())
    }

    /// Lets the files take the place of older ones.
    pub fn finish(self) -> Result<()> {
        self.rows.map_or(Ok(()), RowFile::finish)?;
        self.pgn.map_or(Ok(()), PgnFile::finish)
    }
}
