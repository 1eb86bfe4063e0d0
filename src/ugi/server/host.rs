//! What the server needs of the game that it serves.

use super::options::Options;
use crate::{Engine, Error, Limits, Position, Score};

pub(crate) type HostEngine<H> = Box<dyn Engine<<H as Host>::Game, Score = <H as Host>::Score>>;
pub(super) type Move<H> = <<H as Host>::Game as Position>::Move;

/// What the server says of itself.
pub(crate) struct About {
    pub name: String,
    /// The game and its options, by which a match knows a program for another game.
    pub game: String,
    pub defaults: Options,
    /// The options that this engine cannot have.
    pub lacks: Vec<&'static str>,
    /// The protocol's scores are integers, so fractions go in hundredths.
    pub has_fractions: bool,
}

pub(crate) trait Host: Sync {
    type Game: Position + Clone + Send;
    type Score: Score;

    fn about(&self) -> &About;

    /// The position that `fen` names, or else the game's start.
    fn start(&self, fen: Option<&str>) -> Result<Self::Game, String>;

    /// Plays the move that `word` names.
    fn play(&self, game: &mut Self::Game, word: &str) -> Result<Move<Self>, String>;

    fn engine(&self, options: Options) -> Result<HostEngine<Self>, Error>;

    /// The static evaluation, for a search that is too short to find a value.
    fn estimate(&self, game: &Self::Game) -> Self::Score;

    fn without_draw_rules(game: Self::Game) -> Self::Game;

    /// The game as it is searched, since to claim a draw is for the other program.
    fn with_draw_unclaimed(game: Self::Game) -> Self::Game {
        game
    }

    /// The limits of a search for which `go` has `asked` these.
    fn limits(&self, asked: Limits) -> Result<Limits, Error> {
        Ok(asked)
    }
}
