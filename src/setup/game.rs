//! How a program declares its game.

use std::any::Any;
use std::error::Error;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::description::{DEFAULT_EVALUATOR, Description};
use super::options::{Options, Stored};
use super::orderers::{GAMES_AUTO, from_depth};
use super::parts::{self, Evaluators, Factory, Parts, Unkeyed, WithKeys};
use crate::game::KeyMethods;
use crate::notation::ParseError;
use crate::order::Auto;
use crate::retrograde::Endings;
use crate::score::holds_fractions;
use crate::search::Stages;
use crate::select::Policy;
use crate::{Evaluator, IndexedMoves, Keyed, MoveOrderer, NullMove, Position, Score, StagedMoves};

type Compile<P, S> = fn(Box<dyn Factory<P, S>>) -> Arc<dyn Evaluators<P, S>>;

/// A game with its evaluators and orderers, declared once. From it you get an [`engine`](Self::engine), on the
/// desktop or on the web, and [benchmarks](crate::bench_orderers) for criterion. With the feature `cli`, `run` turns
/// the game into a command-line program.
///
/// Only [`new`](Self::new) or [`keyed`](Self::keyed) is needed. The defaults adapt to what the game supports. An
/// option that needs more is refused with a message that says what to add.
///
/// ```
/// use plyward::games::kalah::{ExtraTurnsFirst, Kalah, Stores};
/// use plyward::{Game, Limits, Options};
///
/// let game = Game::keyed("kalah", Kalah::new(), Stores::new)
///     .orderer("game", ExtraTurnsFirst::new)
///     .defaults("search", Options::new().order("table+game"));
/// let mut opponent = game.engine_with(Options::new().level(5).seed(7))?;
/// let report = opponent.search(&mut Kalah::new(), &Limits::new())?;
/// println!("The engine plays {:?}.", report.best_move);
/// # Ok::<(), plyward::Error>(())
/// ```
#[must_use]
pub struct Game<P: Position, S: Score> {
    pub(crate) start: P,
    pub(crate) parts: Parts<P, S>,
    /// Gives a further evaluator a search, with a table if the game has keys.
    compile: Compile<P, S>,
    /// What only the command knows of, such as the format of the game's suites.
    pub(crate) for_command: Option<Box<dyn Any + Send + Sync>>,
}

impl<P, S> Game<P, S>
where
    P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static,
    S: Score,
{
    /// A game that begins at `start`. `evaluator` makes an evaluator for each search: pass
    /// `MyEvaluator::new`, or `|| |position: &MyGame| score`.
    ///
    /// A position is written as the moves played, each by its `Debug` text or [its `Display`](Self::display_moves).
    pub fn new<E>(name: &str, start: P, evaluator: impl Fn() -> E + Send + Sync + 'static) -> Self
    where
        E: Evaluator<P, Score = S> + Send + 'static,
    {
        Self::of(name, start, Arc::new(Unkeyed(evaluator)), |it| it.unkeyed())
    }

    /// Like [`new`](Self::new), for a game with keys. Keys unlock the transposition table and threads.
    pub fn keyed<E>(name: &str, start: P, evaluator: impl Fn() -> E + Send + Sync + 'static) -> Self
    where
        P: Keyed,
        E: Evaluator<P, Score = S> + Send + 'static,
    {
        let mut game = Self::of(name, start, Arc::new(WithKeys(evaluator)), |it| it.with_keys());
        game.parts.keys = Some(KeyMethods::OF_GAME);
        game.parts.description.has_key = true;
        game
    }

    fn of(
        name: &str,
        start: P,
        evaluator: Arc<dyn Evaluators<P, S>>,
        compile: Compile<P, S>,
    ) -> Self {
        let has_fractions = holds_fractions::<S>();
        let mut parts = Parts::new(Description { has_fractions, ..Description::new(name) });
        parts.evaluators.push((DEFAULT_EVALUATOR.into(), evaluator));
        Self { start, parts, compile, for_command: None }
    }

    /// A copy that makes the same engines.
    #[cfg(feature = "learn")]
    pub(super) fn for_engines(&self) -> Self {
        Self { start: self.start.clone(), parts: self.parts.clone(), for_command: None, ..*self }
    }

    /// Adds an orderer for `--order NAME`, replacing any of the same name. The orderer named `game` is the game's
    /// own, and is used by default.
    pub fn orderer<O>(mut self, name: &str, make: impl Fn() -> O + Send + Sync + 'static) -> Self
    where
        O: MoveOrderer<P> + Send + 'static,
    {
        let name = self.parts.description.add_orderer(name, false);
        self.parts
            .orderers
            .own
            .push((name, Arc::new(move |depth| from_depth(depth, Box::new(make())))));
        self
    }

    /// Adds the game's own features, for `--order auto:game` and for `tune`.
    ///
    /// ```
    /// use plyward::{games::connect4::{self, ConnectFour}, order::Auto};
    ///
    /// let central = |_: &ConnectFour, column: &u8| -f32::from(column.abs_diff(4));
    /// let game = connect4::game().auto(move || Auto::new().signal("centre", 0.5, central));
    /// ```
    pub fn auto(mut self, make: impl Fn() -> Auto<P> + Send + Sync + 'static) -> Self {
        self.parts.description.unlock_orderer(GAMES_AUTO);
        self.parts.orderers.own.push((GAMES_AUTO.into(), Arc::new(move |_| Ok(Box::new(make())))));
        self
    }

    /// Adds an orderer for `--order NAME` and `--order NAME:PARAMETER`.
    ///
    /// ```
    /// use plyward::{games::connect4::{self, ConnectFour}, order};
    ///
    /// let game = connect4::game().orderer_with("near", |column| {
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
        let name = self.parts.description.add_orderer(name, true);
        self.parts.orderers.own.push((
            name,
            Arc::new(move |parameter| {
                Ok(Box::new(make(parameter).map_err(|error| error.to_string())?))
            }),
        ));
        self
    }

    /// Adds an evaluator for `--evaluator NAME`. The evaluator that the game was created with is named `default`.
    pub fn evaluator<E>(mut self, name: &str, make: impl Fn() -> E + Send + Sync + 'static) -> Self
    where
        E: Evaluator<P, Score = S> + Send + 'static,
    {
        let name = self.parts.description.add_evaluator(name);
        self.parts.evaluators.push((name, (self.compile)(Box::new(make))));
        self
    }

    /// Makes `auto` identify moves by their index, which is a little faster than hashing a large move.
    pub fn indexed_moves(mut self) -> Self
    where
        P: IndexedMoves,
    {
        self.parts.description.has_additions = true;
        self.parts.orderers.auto = Auto::indexed;
        self
    }

    /// Adds a selective policy for `--policy NAME`. The policy named `game` is the game's own, which `--selective`
    /// uses instead of the general policy.
    ///
    /// ```
    /// use plyward::{games::kalah, select::{Futility, General}};
    ///
    /// let game = kalah::game().policy("game", (Futility::new(4.0), General::new()));
    /// ```
    pub fn policy(mut self, name: &str, policy: impl Policy<P> + 'static) -> Self {
        let name = self.parts.description.add_policy(name);
        self.parts.policies.0.push((name, Arc::new(policy)));
        self
    }

    /// Unlocks `--staged`, which `--selective` then includes, and makes `check` test staged move generation.
    pub fn staged(mut self) -> Self
    where
        P: StagedMoves,
    {
        self.parts.description.has_stages = true;
        self.parts.stages = Some(Stages::OF_GAME);
        self
    }

    /// Unlocks `--null-move`, which `--selective` then includes.
    pub fn null_move(mut self) -> Self
    where
        P: NullMove,
    {
        self.parts.description.has_null_move = true;
        self.parts.null_move = Some(P::null_move);
        self
    }

    /// Makes `solve` search `convert(position)`, which can switch on knowledge that pays only in the endgame. The
    /// rules must stay the same. `check` tests both kinds of position.
    pub fn for_solving(mut self, convert: fn(P) -> P) -> Self {
        self.parts.description.has_additions = true;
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

    /// Adds a notation for positions, as an alternative to listing the moves played. `read` gets the start position,
    /// with the game's [options](Self::option) applied, and the text.
    pub fn notation(
        mut self,
        read: impl Fn(&P, &str) -> Result<P, Box<dyn Error>> + Send + Sync + 'static,
        write: impl Fn(&P) -> String + Send + Sync + 'static,
    ) -> Self {
        self.parts.notation = Some((Arc::new(read), Arc::new(write)));
        self
    }

    /// Names the moves by their `Display` text, instead of their `Debug` text, in everything that the command prints
    /// and reads, and in a [saved game](Self::write_moves).
    pub fn display_moves(mut self) -> Self
    where
        P::Move: Display,
    {
        self.parts.move_names.write = Display::fmt;
        self
    }

    /// Also accepts the moves that `read` can parse, in addition to their names. `read` returns a legal move or
    /// `None`.
    pub fn move_notation(mut self, read: fn(&P, &str) -> Option<P::Move>) -> Self {
        self.parts.move_names.read = read;
        self
    }

    /// A game as text: the names of its moves. The command's `--position` accepts the same text.
    ///
    /// ```
    /// let game = plyward::games::connect4::game();
    /// let saved = game.write_moves(&[4, 4, 5]);
    /// let (board, moves) = game.read_moves(&saved)?;
    /// assert_eq!((&saved[..], board.stones(), moves), ("4 4 5", 3, vec![4, 4, 5]));
    /// # Ok::<(), plyward::Error>(())
    /// ```
    pub fn write_moves(&self, moves: &[P::Move]) -> String {
        self.parts.move_names.of_each(moves).join(" ")
    }

    /// Plays the moves in a text from [`write_moves`](Self::write_moves), from the start. Returns the resulting
    /// position and the moves.
    ///
    /// # Errors
    /// If a move is not legal. The error says where in the text.
    pub fn read_moves(&self, text: &str) -> Result<(P, Vec<P::Move>), ParseError> {
        self.parts.move_names.play(&self.start, text)
    }

    /// Looks positions up in the endgame table that `solve --save` wrote, embedded with `include_bytes!`. The game's
    /// engines use the table, and so do `search`, `solve`, `play` and `match`.
    pub fn endings(mut self, bytes: &[u8]) -> Self
    where
        P: Keyed,
    {
        let description = &mut self.parts.description;
        match Endings::read(bytes) {
            Ok(endings) => description.endings = Some(Stored::embedded(endings)),
            Err(error) => description.note_fault(format!("the endgame table: {error}")),
        }
        self
    }

    /// Sets the default [`Options`] of `command`. If written as flags, they may also include limits or `--no-limit`,
    /// and for `compare` also `--opening-plies`.
    ///
    /// The commands are `search`, `solve`, `compare`, `tune` and `trace`. The game's [engine](Self::engine) and
    /// `play` use the defaults of `search`. So does `solve`, without the limits, unless it has defaults of its own.
    /// Options given for `selective` are added to what `--selective` turns on.
    pub fn defaults(mut self, command: &str, options: impl Into<Options>) -> Self {
        self.parts.description.add_defaults(command, options.into());
        self
    }

    /// Adds the flag `--NAME VALUE`, which changes the start position. `default` is the value that the
    /// start position already has. Options are applied in the order in which they were added, and `compare` can sweep
    /// an option whose values are whole numbers.
    ///
    /// ```
    /// use plyward::Game;
    /// use plyward::games::kalah::{Kalah, Stores};
    ///
    /// let game = Game::keyed("kalah", Kalah::new(), Stores::new)
    ///     .option("pits", "6", "pits on each side", |_, pits| Ok(Kalah::with_size(pits.parse()?, 4)?));
    /// ```
    pub fn option(
        mut self,
        name: &str,
        default: &str,
        help: &str,
        apply: impl Fn(P, &str) -> Result<P, Box<dyn Error>> + Send + Sync + 'static,
    ) -> Self {
        let name = self.parts.description.add_option(name, Some(default), help);
        self.parts
            .options
            .push((name, Arc::new(move |start: &P, value: &str| apply(start.clone(), value))));
        self
    }

    /// Adds the flag `--NAME`, which changes the start position.
    pub fn switch(
        mut self,
        name: &str,
        help: &str,
        apply: impl Fn(P) -> P + Send + Sync + 'static,
    ) -> Self {
        let name = self.parts.description.add_option(name, None, help);
        self.parts
            .options
            .push((name, Arc::new(move |start: &P, _: &str| Ok(apply(start.clone())))));
        self
    }

    /// Chooses the positions of a comparison, for games in which purely random moves give poor positions. `sample`
    /// gets a position, a number of plies and a seed, and returns the moves to play. The same arguments must give the
    /// same moves.
    pub fn openings(
        mut self,
        sample: impl Fn(&P, usize, u64) -> Vec<P::Move> + Send + Sync + 'static,
    ) -> Self {
        self.parts.sampler = Some(Arc::new(sample));
        self
    }
}

impl<P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static> Game<P, f64> {
    /// Says that the game has [dice](Position::is_chance), which makes [`Expectimax`](crate::Expectimax) its engine.
    /// `utilities` is the range from the value of a loss to the value of a win, for the first player, as in
    /// `-1.0..=1.0`. Expected values are fractions, so scores must be `f64`.
    pub fn chance(mut self, utilities: RangeInclusive<f64>) -> Self {
        self.parts.description.has_additions = true;
        self.parts.description.utilities = Some(utilities.into_inner().into());
        self.parts.expectimax = Some(parts::expectimax);
        self
    }
}

impl<P: Position, S: Score> fmt::Debug for Game<P, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("name", &self.parts.description.name).finish_non_exhaustive()
    }
}
