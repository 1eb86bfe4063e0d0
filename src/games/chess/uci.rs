//! A chess engine that speaks the Universal Chess Interface, as the command `uci` does.
//!
//! The manual's page `docs/reference/protocol.md` lists its commands and options. A draw that nobody
//! has claimed does not end the game: see [`Chess::with_draw_unclaimed`].

use std::io::{self, Write};

use super::{CLASSIC, Chess, Material, Move, game};
use crate::games::ParseError;
use crate::games::movetext::Notation;
use crate::ugi::server::{self, About, EXPECTED_POSITION, Host, HostEngine, Options};
use crate::{Algorithm, Error, Evaluator};

/// Runs the commands in `lines` until `quit`, which stops any search, or until the input ends, which
/// lets a search with a limit finish. Each answer is flushed as it is written.
///
/// ```
/// use std::io::BufRead;
///
/// let commands = "position startpos moves f2f3 e7e5 g2g4\ngo depth 2\n";
/// let mut answers = Vec::new();
/// plyward::games::chess::uci::run(commands.as_bytes().lines(), &mut answers)?;
/// assert!(answers.ends_with(b"bestmove d8h4\n"));
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
/// If reading or writing fails. A line that is not UTF-8 only gets an error message.
pub fn run(
    mut lines: impl Iterator<Item = io::Result<String>>,
    mut output: impl Write + Send,
) -> io::Result<()> {
    server::serve(&ChessHost::new(), &mut lines, &mut output)
}

/// For fuzzing: processes one line up to the point where a search would start.
#[doc(hidden)]
pub fn parse_line(line: &str) -> Result<(), String> {
    server::parse_line(&ChessHost::new(), line)
}

struct ChessHost(About);

impl ChessHost {
    fn new() -> Self {
        Self(About {
            name: format!("plyward {}", env!("CARGO_PKG_VERSION")),
            game: "chess".into(),
            defaults: Options { hash_mib: 16, selective: true, ..Options::PLAIN },
            lacks: Vec::new(),
            has_fractions: false,
        })
    }
}

impl Host for ChessHost {
    type Game = Chess;
    type Score = i32;

    fn about(&self) -> &About {
        &self.0
    }

    fn start(&self, fen: Option<&str>) -> Result<Chess, String> {
        let Some(fen) = fen else { return Ok(Chess::new()) };
        if !Chess::starts_fen(fen) {
            return Err(EXPECTED_POSITION.into());
        }
        fen.parse().map_err(|error: ParseError| format!("bad FEN: {}", error.reason()))
    }

    fn play(&self, game: &mut Chess, word: &str) -> Result<Move, String> {
        game.play_word(word).map_err(|(_, reason)| format!("{word:?} {reason}"))
    }

    #[inline] // Only a program that speaks UCI compiles the search.
    fn engine(&self, options: Options) -> Result<HostEngine<Self>, Error> {
        let mut flags = options.changes(Options::PLAIN, crate::Options::new().table(0));
        flags.deeper_hits = options.hash_mib > 0;
        let exhaustive = crate::Options::new().algorithm(Algorithm::Pvs).order(CLASSIC);
        Ok(game().defaults("search", exhaustive).engine_with(flags)?)
    }

    fn estimate(&self, game: &Chess) -> i32 {
        Material::new().evaluate(game)
    }

    fn without_draw_rules(game: Chess) -> Chess {
        game.without_draw_rules()
    }

    fn with_draw_unclaimed(game: Chess) -> Chess {
        game.with_draw_unclaimed()
    }
}
