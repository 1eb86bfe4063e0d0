//! How a program describes its game to the command.

pub mod any;
mod in_program;
mod learning;
pub mod orderers;
pub mod parts;
pub mod policies;
pub mod typed;
pub mod variant;

use std::error::Error;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::sync::Arc;

use orderers::{GAMES_AUTO, from_depth};
use parts::{Evaluators, Factory, Parts, Portable, Unkeyed, WithKeys};
use typed::any_position;
use variant::{AnyGame, DEFAULT_EVALUATOR, GameInfo, SetUp};

use super::io::suite::case::{BadLine, Case};
use crate::game::KeyMethods;
use crate::games::ParseError;
use crate::order::Auto;
use crate::score::holds_fractions;
use crate::search::Stages;
use crate::select::Policy;
use crate::{Evaluator, IndexedMoves, Keyed, MoveOrderer, NullMove, Position, Score, StagedMoves};

/// Makes the function that sets a game up, once all its parts are known.
pub(super) type Starts<P, S> = Box<dyn FnOnce(Arc<Parts<P, S>>) -> SetUp>;
type Compile<P, S> = fn(Box<dyn Factory<P, S>>) -> Arc<dyn Evaluators<P, S>>;

/// A game with its evaluators and orderers, declared once. It can [`run`](Self::run) as a command, give
/// your program its [`engine`](Self::engine), and give criterion [benchmarks](crate::bench_orderers).
///
/// Only [`new`](Self::new) or [`keyed`](Self::keyed) is needed. The defaults adapt to what the game
/// has, and a flag that needs more is refused with a message that says what to add.
///
/// ```
/// use plyward::cli::{Game, Program};
/// use plyward::games::kalah::{ExtraTurnsFirst, Kalah, Stores};
///
/// let game = Game::keyed("kalah", Kalah::new(), Stores::new)
///     .indexed_moves()
///     .drawing()
///     .orderer("game", ExtraTurnsFirst::new)
///     .evaluator("blind", || |_: &Kalah| 0)
///     .defaults("search", "--algorithm mtdf --order table+game --depth 6");
/// let status = Program::new("kalah").game(game).run_with(["search", "--position", "3 6"]);
/// assert_eq!(status, std::process::ExitCode::SUCCESS);
/// ```
#[must_use]
pub struct Game<P: Position, S: Score> {
    pub(super) info: GameInfo,
    pub(super) parts: Parts<P, S>,
    starts: Starts<P, S>,
    /// Gives a further evaluator a search, with a table if the game has keys.
    compile: Compile<P, S>,
}

impl<P, S> Game<P, S>
where
    P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static,
    S: Score,
{
    /// A game that begins at `start`. `evaluator` makes an evaluator for each search: pass
    /// `MyEvaluator::new`, or `|| |position: &MyGame| score`.
    ///
    /// A position is written as the moves played, each by its `Debug` text.
    pub fn new<E>(name: &str, start: P, evaluator: impl Fn() -> E + Send + Sync + 'static) -> Self
    where
        E: Evaluator<P, Score = S> + Send + 'static,
    {
        Self::of(name, starting_at(start), Arc::new(Unkeyed(evaluator)), |it| it.unkeyed())
    }

    /// Like [`new`](Self::new), for a game with keys. That unlocks the table and threads.
    pub fn keyed<E>(name: &str, start: P, evaluator: impl Fn() -> E + Send + Sync + 'static) -> Self
    where
        P: Keyed,
        E: Evaluator<P, Score = S> + Send + 'static,
    {
        Self::keyed_from(name, starting_at(start), evaluator)
    }

    pub(super) fn keyed_from<E: Evaluator<P, Score = S> + Send + 'static>(
        name: &str,
        starts: Starts<P, S>,
        evaluator: impl Fn() -> E + Send + Sync + 'static,
    ) -> Self
    where
        P: Keyed,
    {
        let mut game = Self::of(name, starts, Arc::new(WithKeys(evaluator)), |it| it.with_keys());
        game.parts.keys = Some(KeyMethods::OF_GAME);
        game
    }

    fn of(
        name: &str,
        starts: Starts<P, S>,
        evaluator: Arc<dyn Evaluators<P, S>>,
        compile: Compile<P, S>,
    ) -> Self {
        let mut parts = Parts::new();
        parts.evaluators.push((DEFAULT_EVALUATOR.into(), evaluator));
        Self { info: GameInfo::new(name), parts, starts, compile }
    }

    /// Leaves the game's types behind.
    pub(super) fn erased(self) -> AnyGame {
        self.erased_with_parts().0
    }

    fn erased_with_parts(self) -> (AnyGame, Arc<Parts<P, S>>) {
        let Self { mut info, parts, starts, .. } = self;
        info.has_key = parts.keys.is_some();
        info.has_fractions = holds_fractions::<S>();
        info.has_null_move = parts.null_move.is_some();
        info.has_stages = parts.stages.is_some();
        info.is_learnable = parts.learning.is_some();
        info.has_own_lines = parts.notation.read_line.is_some();
        info.gather = parts.notation.gather;
        info.write_pgn = parts.notation.write_pgn;
        let parts = Arc::new(parts);
        (AnyGame { info, set_up: starts(parts.clone()) }, parts)
    }

    /// Adds an orderer for `--order NAME`, in the place of any that has this name. The one named
    /// `game` is the game's own, and is used by default.
    pub fn orderer<O>(mut self, name: &str, make: impl Fn() -> O + Send + Sync + 'static) -> Self
    where
        O: MoveOrderer<P> + Send + 'static,
    {
        let name = self.info.add_orderer(name);
        self.parts
            .orderers
            .own
            .push((name, Box::new(move |depth| from_depth(depth, Box::new(make())))));
        self
    }

    /// Adds the game's own features, for `--order auto:game` and for `tune`.
    ///
    /// ```
    /// use plyward::{cli, games::connect4::ConnectFour, order::Auto};
    ///
    /// let central = |_: &ConnectFour, column: &u8| -f32::from(column.abs_diff(4));
    /// let game = cli::games::connect4().auto(move || Auto::indexed().signal("centre", 0.5, central));
    /// ```
    pub fn auto(mut self, make: impl Fn() -> Auto<P> + Send + Sync + 'static) -> Self {
        self.info.unlock_orderers(&[GAMES_AUTO]);
        self.parts.orderers.own.push((GAMES_AUTO.into(), Box::new(move |_| Ok(Box::new(make())))));
        self
    }

    /// Adds an orderer for `--order NAME` and `--order NAME:PARAMETER`.
    ///
    /// ```
    /// use plyward::{cli, games::connect4::ConnectFour, order};
    ///
    /// let game = cli::games::connect4().orderer_with("near", |column| {
    ///     let column: u8 = column.unwrap_or("4").parse()?;
    ///     Ok(order::from_fn(move |_: &ConnectFour, mv: &u8| -i32::from(mv.abs_diff(column))))
    /// });
    /// ```
    pub fn orderer_with<O>(
        mut self,
        name: &str,
        make: impl Fn(Option<&str>) -> Result<O, Box<dyn Error>> + Send + Sync + 'static,
    ) -> Self
    where
        O: MoveOrderer<P> + Send + 'static,
    {
        let name = self.info.add_orderer(name);
        self.parts.orderers.own.push((
            name,
            Box::new(move |parameter| {
                Ok(Box::new(make(parameter).map_err(|error| error.to_string())?))
            }),
        ));
        self
    }

    /// Adds an evaluator for `--evaluator NAME`. The one that the game was made with is `default`.
    pub fn evaluator<E>(mut self, name: &str, make: impl Fn() -> E + Send + Sync + 'static) -> Self
    where
        E: Evaluator<P, Score = S> + Send + 'static,
    {
        let name = self.info.add_evaluator(name);
        self.parts.evaluators.push((name, (self.compile)(Box::new(make))));
        self
    }

    /// Unlocks the orderers `history` and `countermove`, and makes `auto` quicker.
    pub fn indexed_moves(mut self) -> Self
    where
        P: IndexedMoves,
    {
        self.info.unlock_orderers(&["history", "countermove"]);
        self.parts.orderers.unlock_indexed();
        self
    }

    /// Adds a selective policy for `--policy NAME`. The one named `game` is the game's own, which
    /// `--selective` takes in the place of the general one.
    ///
    /// ```
    /// use plyward::{cli, select::{Futility, General}};
    ///
    /// let game = cli::games::kalah().policy("game", (Futility::new(4.0), General::new()));
    /// ```
    pub fn policy(mut self, name: &str, policy: impl Policy<P> + 'static) -> Self {
        let name = self.info.add_policy(name);
        self.parts.policies.add(name, Arc::new(policy));
        self
    }

    /// Unlocks `--staged`, which `--selective` then includes, and has `check` test the stages.
    pub fn staged(mut self) -> Self
    where
        P: StagedMoves,
    {
        self.parts.stages = Some(Stages::OF_GAME);
        self
    }

    /// Unlocks `--null-move`, which `--selective` then includes.
    pub fn null_move(mut self) -> Self
    where
        P: NullMove,
    {
        self.parts.null_move = Some(P::null_move);
        self
    }

    /// Has `solve` search `convert(position)`, in which knowledge can be switched on that only pays
    /// at the end of the game. The rules must stay the same. `check` tests both kinds of position.
    pub fn for_solving(mut self, convert: fn(P) -> P) -> Self {
        self.info.in_integers = None;
        self.parts.for_solving = Some(convert);
        self
    }

    /// Lets `play` and `trace` draw the board. Without this they show only the moves played.
    pub fn drawing(mut self) -> Self
    where
        P: Display,
    {
        self.parts.draw = Some(P::to_string);
        self
    }

    /// Gives positions a notation, beside the moves played. `read` gets the start, as the game's
    /// [options](Self::option) have set it up, and the text.
    pub fn notation(
        mut self,
        read: impl Fn(&P, &str) -> Result<P, Box<dyn Error>> + Send + Sync + 'static,
        write: impl Fn(&P) -> String + Send + Sync + 'static,
    ) -> Self {
        self.parts.notation.read_position = Some(Box::new(move |start, text| {
            read(start, text).map(|position| Case::new(text.trim(), position)).map_err(bad_line)
        }));
        self.parts.notation.write_position = Some(Box::new(write));
        self
    }

    /// Also accepts the moves that `read` knows, beside their `Debug` text. It returns a legal move
    /// or `None`.
    pub fn move_notation(mut self, read: fn(&P, &str) -> Option<P::Move>) -> Self {
        self.parts.notation.read_move = read;
        self
    }

    /// Reads the lines of a `--file` in a format of the game's own. `read` gets the start and a
    /// line. Without this, a line is a position and then operations such as `; score 1; bm MOVE`.
    ///
    /// ```
    /// use plyward::cli::{self, Case};
    ///
    /// let game = cli::games::kalah().suite_lines(|start, line| {
    ///     let (pits, margin) = line.split_once(" => ").ok_or("expected PITS => MARGIN")?;
    ///     Ok(Case::new(pits, start.after(pits)?).score(margin.parse()?))
    /// });
    /// ```
    pub fn suite_lines(
        mut self,
        read: impl Fn(&P, &str) -> Result<Case<P>, Box<dyn Error>> + Send + Sync + 'static,
    ) -> Self {
        self.parts.notation.read_line =
            Some(Box::new(move |start, line| read(start, line).map_err(bad_line)));
        self
    }

    /// Sets the flags that `command` takes where the user gives none: search flags, limits or
    /// `--no-limit`, and for `compare` also `--opening-plies`.
    ///
    /// The commands are `search`, `solve`, `compare`, `tune` and `trace`.
    /// `play` follows `search`, and so does `solve`, without the limits, unless it has its own. The
    /// flags for `selective` are added to what `--selective` means.
    pub fn defaults(mut self, command: &str, flags: &str) -> Self {
        self.info.add_defaults(command, flags);
        self
    }

    /// Adds the flag `--NAME VALUE`, which changes the start. `usual` is the value that the start
    /// already has. Options are applied in the order in which they were added, and `compare` can
    /// sweep one whose values are whole numbers.
    ///
    /// ```
    /// use plyward::cli::Game;
    /// use plyward::games::kalah::{Kalah, Stores};
    ///
    /// let game = Game::keyed("kalah", Kalah::new(), Stores::new)
    ///     .option("pits", "6", "pits on each side", |_, pits| Ok(Kalah::with_size(pits.parse()?, 4)?));
    /// ```
    pub fn option(
        mut self,
        name: &str,
        usual: &str,
        help: &str,
        apply: impl Fn(P, &str) -> Result<P, Box<dyn Error>> + Send + Sync + 'static,
    ) -> Self {
        let name = self.info.add_option(name, Some(usual), help);
        self.parts.options.push((name, Box::new(apply)));
        self
    }

    /// Adds the flag `--NAME`, which changes the start.
    pub fn switch(
        mut self,
        name: &str,
        help: &str,
        apply: impl Fn(P) -> P + Send + Sync + 'static,
    ) -> Self {
        let name = self.info.add_option(name, None, help);
        self.parts.options.push((name, Box::new(move |start, _| Ok(apply(start)))));
        self
    }

    /// Chooses the positions of a comparison, where purely random moves make poor ones. `sample` gets
    /// a position, a number of plies and a seed, and returns the moves to play. The same arguments
    /// must give the same moves.
    pub fn openings(
        mut self,
        sample: impl Fn(&P, usize, u64) -> Vec<P::Move> + Send + Sync + 'static,
    ) -> Self {
        self.parts.sampler = Some(Box::new(sample));
        self
    }
}

impl<P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static> Game<P, f64> {
    /// Says that the game has [dice](Position::is_chance), which makes
    /// [`Expectimax`](crate::Expectimax) its engine. `utilities` runs from what a loss is worth to the
    /// first player to what a win is, as in `-1.0..=1.0`. Means are fractions, so scores must be `f64`.
    pub fn chance(mut self, utilities: RangeInclusive<f64>) -> Self {
        self.info.in_integers = None;
        self.info.utilities = Some(utilities.into_inner().into());
        self.parts.expectimax = Some(parts::expectimax);
        self
    }
}

fn starting_at<P: Portable, S: Score>(start: P) -> Starts<P, S> {
    Box::new(move |parts| variant::starting_at(any_position(&parts, start)))
}

/// A [`ParseError`] knows its column.
fn bad_line(error: Box<dyn Error>) -> BadLine {
    match error.downcast::<ParseError>() {
        Ok(error) => BadLine::from(*error),
        Err(error) => BadLine { lines_down: 0, column: 1, reason: error.to_string() },
    }
}

impl<P: Position, S: Score> fmt::Debug for Game<P, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("name", &self.info.name).finish_non_exhaustive()
    }
}
