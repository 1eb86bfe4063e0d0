//! The file of `--pgn`.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use crate::cli::failure::{Failure, Result, fail};
use crate::cli::formats::WritePgn;
use crate::cli::io::files::{Replaced, cannot_write, is_stream};
use crate::cli::io::growing_file::GrowingFile;
use crate::cli::io::input::Input;
use crate::cli::io::output::tell;
use crate::cli::io::paths::partials;
use crate::cli::io::results::pool::Trials;
use crate::cli::io::results::row::{Entry, GameRow};
use crate::lab::Ending;
use crate::sort::sort_by;
use crate::{Outcome, Player};

/// The games of one match, written game by game.
pub struct PgnFile {
    file: GrowingFile,
    write_pgn: WritePgn,
}

impl PgnFile {
    /// Fails if another run is writing `target`.
    pub fn new(target: &Path, write_pgn: WritePgn) -> Result<Self> {
        Ok(Self { file: GrowingFile::new(target)?, write_pgn })
    }

    /// Resuming writes the file anew as `ours`, so it refuses one that holds anything more: comments,
    /// further tags, or other games.
    fn refuse_additions(&self, ours: &str) -> Result<()> {
        let mut unused: HashMap<&str, u64> = HashMap::new();
        ours.lines().for_each(|line| *unused.entry(line.trim()).or_default() += 1);
        let mut input = Input::open(&self.file.target)?;
        while let Some(line) = input.read_line()? {
            // A crash may leave zeros, and cut the last line short.
            let line = line.trim_matches(['\0', ' ']);
            if let Some(count @ 1..) = unused.get_mut(line) {
                *count -= 1;
                continue;
            }
            let is_cut_short =
                !input.line_ended && unused.keys().any(|whole| whole.starts_with(line));
            if !line.is_empty() && !is_cut_short {
                return fail(format_args!(
                    "{}, line {} holds what the --rows file does not. --resume writes the PGN anew and would lose that, so move the file away",
                    input.name, input.line_number
                ));
            }
        }
        Ok(())
    }

    /// Starts with the games of earlier runs. A partial file that holds no more than those is removed.
    pub fn resume(&mut self, earlier: &Trials) -> Result<()> {
        let mut games: Vec<&GameRow> = earlier.values().flatten().filter_map(Entry::game).collect();
        let key = |GameRow { game, .. }: &GameRow| (game.number / 2, game.pairing, game.number);
        sort_by(&mut games, |a, b| key(a).cmp(&key(b)));
        let text = games.into_iter().map(|row| self.text(row)).collect::<Result<String>>()?;
        if !is_stream(&self.file.target) && self.file.target.exists() {
            self.refuse_additions(&text)?;
            self.file.replaced = Replaced::Discarded;
        }
        if text.is_empty() {
            return Ok(());
        }
        let target = &self.file.target;
        let is_spent = |path: &Path| {
            let fits = fs::metadata(path).is_ok_and(|found| found.len() <= text.len() as u64);
            fits && fs::read(path).is_ok_and(|old| text.as_bytes().starts_with(&old))
        };
        let left_over = if is_stream(target) { Vec::new() } else { partials(target) };
        let spent: Vec<_> = left_over.into_iter().filter(|path| is_spent(path)).collect();
        self.file.write(text.as_bytes())?;
        self.file.sync()?;
        spent.iter().try_for_each(|path| fs::remove_file(path).map_err(cannot_write(path)))
    }

    /// Writes each game in one piece.
    pub fn write(&mut self, entries: &[Entry]) -> Result<()> {
        entries
            .iter()
            .filter_map(Entry::game)
            .try_for_each(|row| self.file.write(self.text(row)?.as_bytes()))
    }

    /// Gives the games the target's name.
    pub fn finish(mut self) -> Result<()> {
        self.file.finish()
    }

    fn text(&self, GameRow { names: [first, second], game, .. }: &GameRow) -> Result<String> {
        let is_white = game.side() == Player::First;
        let (white, black) = if is_white { (first, second) } else { (second, first) };
        let result = match (game.outcome, is_white) {
            (Outcome::Draw, _) => "1/2-1/2",
            (Outcome::Win, true) | (Outcome::Loss, false) => "1-0",
            _ => "0-1",
        };
        let termination = match game.ending {
            Ending::Rules => "normal",
            Ending::Time => "time forfeit",
            Ending::MaxPlies => "adjudication",
            Ending::Forfeit => "rules infraction",
        };
        let round = format!("{}.{}", game.number / 2 + 1, game.number % 2 + 1);
        let tags = [
            ("Event", &*format!("{first} against {second}")),
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", &round),
            ("White", white),
            ("Black", black),
            ("Result", result),
            ("Termination", termination),
        ];
        (self.write_pgn)(&tags, &game.position, &game.moves, result).map_err(|reason| {
            let number = game.number;
            Failure::Message(format!(
                "game {number} of {first} against {second} cannot be written as PGN: {reason}"
            ))
        })
    }
}

impl Drop for PgnFile {
    fn drop(&mut self) {
        if let Some(path) = self.file.unfinished() {
            tell(format_args!("The PGN so far is in {}.", path.display()));
        }
    }
}
