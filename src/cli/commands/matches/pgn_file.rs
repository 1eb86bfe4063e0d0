//! The file of `--pgn`.

use std::fs;
use std::path::Path;

use crate::cli::commands::growing_file::{GrowingFile, is_stream, partials};
use crate::cli::failure::{Failure, Result, fail};
use crate::cli::files::cannot_write;
use crate::cli::output::tell;
use crate::games::suite::notation::WritePgn;
use crate::lab::results::row::GameRow;
use crate::lab::{Ending, Pairing};
use crate::text::input::Input;
use crate::{Outcome, Player};

const OTHER_TAGS: [&str; 7] = ["Round", "White", "Black", "Result", "FEN", "SetUp", "Termination"];
/// A crash may leave zeros too.
const MOVE_CHARACTERS: &str = "abcdefgh0123456789KQRBNOx+#=-/. \0";

fn event(first: &str, second: &str) -> String {
    format!("{first} against {second}")
}

pub struct PgnFile {
    file: GrowingFile,
    write_pgn: WritePgn,
}

impl PgnFile {
    pub fn new(target: &Path, write_pgn: WritePgn) -> Result<Self> {
        Ok(Self { file: GrowingFile::new(target)?, write_pgn })
    }

    /// Resuming writes the file anew, so it refuses one with more than we write for these
    /// `pairings`: comments, variations, further tags, or the games of others.
    pub fn refuse_additions(&self, pairings: &[&Pairing]) -> Result<()> {
        if is_stream(&self.file.target) {
            return Ok(());
        }
        // Escapes and white space may have changed a name.
        let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
        let events: Vec<String> =
            pairings.iter().map(|it| letters(&event(&it.first, &it.second))).collect();
        let mut input = Input::open(&self.file.target)?;
        while let Some(line) = input.read_line()? {
            let is_ours =
                match line.strip_prefix('[').map(|tag| tag.split_once(' ').unwrap_or((tag, ""))) {
                    Some(_) if !input.line_ended => true,
                    Some(("Event", value)) => events.contains(&letters(value)),
                    Some(("Site" | "Date", value)) => letters(value).is_empty(),
                    Some((name, _)) => OTHER_TAGS.contains(&name),
                    None => line.chars().all(|c| MOVE_CHARACTERS.contains(c)),
                };
            if !is_ours {
                return fail(format_args!(
                    "{}, line {} holds what this match did not write. --resume writes the PGN anew and would lose that, so move the file away",
                    input.name, input.line_number
                ));
            }
        }
        Ok(())
    }

    /// Starts with the games of earlier runs. A partial file that holds no more than those is removed.
    pub fn resume(&mut self, earlier: &[GameRow]) -> Result<()> {
        let text = earlier.iter().map(|row| self.text(row)).collect::<Result<String>>()?;
        if text.is_empty() {
            return Ok(());
        }
        let target = &self.file.target;
        let is_spent = |path: &Path| {
            let fits = fs::metadata(path).is_ok_and(|found| found.len() <= text.len() as u64);
            fits && fs::read(path).is_ok_and(|old| text.as_bytes().starts_with(&old))
        };
        let left_over = if is_stream(target) { Vec::new() } else { partials(target).0 };
        let spent: Vec<_> = left_over.into_iter().filter(|path| is_spent(path)).collect();
        self.file.write(text.as_bytes())?;
        spent.iter().try_for_each(|path| fs::remove_file(path).map_err(cannot_write(path)))
    }

    pub fn write(&mut self, row: &GameRow) -> Result<()> {
        self.file.write(self.text(row)?.as_bytes())
    }

    pub fn finish(mut self) -> Result<()> {
        self.file.finish()
    }

    fn text(&self, GameRow { names: [first, second], game }: &GameRow) -> Result<String> {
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
        };
        let round = format!("{}.{}", game.number / 2 + 1, game.number % 2 + 1);
        let tags = [
            ("Event", &*event(first, second)),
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
