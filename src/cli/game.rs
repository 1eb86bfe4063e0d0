//! How a program describes its game to the command.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::sync::Arc;

use clap::{Arg, ArgAction};

use super::abilities::DEFAULT_EVALUATOR;
use super::commands::dispatch::StandIn;
use super::dice::WithDice;
use super::failure::Failure;
use super::kernel::{Factory, Kernel, Plain, Tabled};
use super::orderers::{GAMES_AUTO, Orderers};
use super::policies::Policies;
use super::spec::{GameOption, SetUp, Spec, Start};
use super::tool::Tool;
use crate::check::Check;
use crate::games::ParseError;
use crate::games::suite::case::{BadLine, Case};
use crate::games::suite::notation::Notation;
use crate::order::Auto;
use crate::select::Policy;
use crate::{Evaluator, IndexedMoves, Keyed, MoveOrderer, NullMove, Position, Score, StagedMoves};

type MakeKernel<P, S> = fn(Box<dyn Factory<P, S>>) -> Box<dyn Kernel<P, S>>;

/// A game with its evaluators and orderers, ready to [`run`](Self::run) as a command.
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
    pub(super) spec: Spec<P, S>,
    make_kernel: MakeKernel<P, S>,
    pub(super) alias: Option<&'static str>,
    /// The commands that come with this game.
    pub(super) tools: Vec<Tool>,
    /// Runs a command in this game's place where it can. It knows of nothing that is added later.
    pub(super) stand_in: Option<StandIn>,
    /// What is wrong with the description. It is told when the program runs.
    pub(super) faults: Vec<Failure>,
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
        Self::with_kernel(name, starting_at(start), Box::new(Plain(evaluator)), |it| it.plain())
    }

    /// Like [`new`](Self::new), for a game with keys. That unlocks the table and threads.
    pub fn keyed<E>(name: &str, start: P, evaluator: impl Fn() -> E + Send + Sync + 'static) -> Self
    where
        P: Keyed,
        E: Evaluator<P, Score = S> + Send + 'static,
    {
        Self::keyed_with_set_up(name, starting_at(start), evaluator)
    }

    pub(super) fn keyed_with_set_up<E: Evaluator<P, Score = S> + 'static>(
        name: &str,
        set_up: SetUp<P>,
        evaluator: impl Fn() -> E + Send + Sync + 'static,
    ) -> Self
    where
        P: Keyed,
    {
        let kernel = Box::new(Tabled(Arc::new(evaluator)));
        let mut game = Self::with_kernel(name, set_up, kernel, |it| it.tabled());
        game.spec.key = Some(P::key);
        game
    }

    fn with_kernel(
        name: &str,
        set_up: SetUp<P>,
        kernel: Box<dyn Kernel<P, S>>,
        make_kernel: MakeKernel<P, S>,
    ) -> Self {
        let spec = Spec {
            name: name.into(),
            options: Vec::new(),
            set_up,
            notation: Notation::of_moves(),
            orderers: Orderers::built_in(),
            evaluators: vec![(DEFAULT_EVALUATOR.into(), kernel.into())],
            defaults: BTreeMap::new(),
            key: None,
            null_move: None,
            stages: None,
            policies: Policies::new(),
            dice: None,
            draw: None,
            sampler: None,
            for_perft: |position| position,
            for_solving: None,
        };
        Self {
            spec,
            make_kernel,
            alias: None,
            tools: Vec::new(),
            stand_in: None,
            faults: Vec::new(),
        }
    }

    /// A name as flags take it.
    fn register(&mut self, kind: &str, name: &str) -> String {
        self.stand_in = None;
        if !name.starts_with(char::is_alphanumeric)
            || name.contains(|c: char| !c.is_alphanumeric() && !"-_.".contains(c))
        {
            self.faults.push(Failure::Message(format!(
                "{name:?} cannot be the name of the {kind}: use letters and digits, and after the first also - _ and ."
            )));
        }
        name.to_lowercase()
    }

    /// Adds an orderer for `--order NAME`, in the place of any that has this name. The one named
    /// `game` is the game's own, and is used by default.
    pub fn orderer<O>(mut self, name: &str, make: impl Fn() -> O + Send + Sync + 'static) -> Self
    where
        O: MoveOrderer<P> + Send + 'static,
    {
        let name = self.register("orderer", name);
        self.spec.orderers.add(&name, make);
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
        self.stand_in = None;
        self.spec.orderers.add(GAMES_AUTO, make);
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
        let name = self.register("orderer", name);
        self.spec.orderers.add_with(&name, move |parameter, _| {
            make(parameter).map_err(|error| error.to_string())
        });
        self
    }

    /// Adds an evaluator for `--evaluator NAME`. The one that the game was made with is `default`.
    pub fn evaluator<E>(mut self, name: &str, make: impl Fn() -> E + Send + Sync + 'static) -> Self
    where
        E: Evaluator<P, Score = S> + Send + 'static,
    {
        let name = self.register("evaluator", name);
        self.spec.evaluators.retain(|(known, _)| *known != name);
        self.spec.evaluators.push((name, (self.make_kernel)(Box::new(make)).into()));
        self
    }

    /// Unlocks the orderers `history` and `countermove`, and makes `auto` quicker.
    pub fn indexed_moves(mut self) -> Self
    where
        P: IndexedMoves,
    {
        self.spec.orderers.add_indexed();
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
        let name = self.register("policy", name);
        self.spec.policies.add(name, Arc::new(policy));
        self
    }

    /// Unlocks `--staged`, which `--selective` then includes, and has `check` test the stages.
    pub fn staged(mut self) -> Self
    where
        P: StagedMoves,
    {
        self.spec.stages = Some((|searcher| searcher.with_stages(), Check::staged_moves));
        self
    }

    /// Unlocks `--null-move`, which `--selective` then includes.
    pub fn null_move(mut self) -> Self
    where
        P: NullMove,
    {
        self.spec.null_move = Some(|engine| engine.with_null_move());
        self
    }

    /// Has `solve` search `convert(position)`, in which knowledge can be switched on that only pays
    /// at the end of the game. The rules must stay the same. `check` tests both kinds of position.
    pub fn for_solving(mut self, convert: fn(P) -> P) -> Self {
        self.stand_in = None;
        self.spec.for_solving = Some(convert);
        self
    }

    /// Lets `play` and `trace` draw the board. Without this they show only the moves played.
    pub fn drawing(mut self) -> Self
    where
        P: Display,
    {
        self.spec.draw = Some(P::to_string);
        self
    }

    /// Gives positions a notation, beside the moves played. `read` gets the start, as the game's
    /// [options](Self::option) have set it up, and the text.
    pub fn notation(
        mut self,
        read: impl Fn(&P, &str) -> Result<P, Box<dyn Error>> + Send + Sync + 'static,
        write: impl Fn(&P) -> String + Send + Sync + 'static,
    ) -> Self {
        self.spec.notation.read_position = Some(Box::new(move |start, text| {
            read(start, text).map(|position| Case::new(text.trim(), position)).map_err(bad_line)
        }));
        self.spec.notation.write_position = Some(Box::new(write));
        self
    }

    /// Also accepts the moves that `read` knows, beside their `Debug` text. It returns a legal move
    /// or `None`.
    pub fn move_notation(mut self, read: fn(&P, &str) -> Option<P::Move>) -> Self {
        self.spec.notation.read_move = read;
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
        self.spec.notation.read_line =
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
        self.stand_in = None;
        self.spec.defaults.insert(command.into(), flags.into());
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
        let name = self.register("option", name);
        let arg = Arg::new(name.clone())
            .long(name.clone())
            .value_name("VALUE")
            .help(format!("{help} [default: {usual}]"));
        self.spec.options.push(GameOption { arg, usual: Some(usual.into()) });
        self.applying(name, apply)
    }

    /// Adds the flag `--NAME`, which changes the start.
    pub fn switch(
        mut self,
        name: &str,
        help: &str,
        apply: impl Fn(P) -> P + Send + Sync + 'static,
    ) -> Self {
        let name = self.register("option", name);
        let arg = Arg::new(name.clone())
            .long(name.clone())
            .action(ArgAction::SetTrue)
            .help(help.to_string());
        self.spec.options.push(GameOption { arg, usual: None });
        self.applying(name, move |start, _| Ok(apply(start)))
    }

    fn applying(
        mut self,
        name: String,
        apply: impl Fn(P, &str) -> Result<P, Box<dyn Error>> + Send + Sync + 'static,
    ) -> Self {
        let earlier = self.spec.set_up;
        self.spec.set_up = Box::new(move |args, depth| {
            let mut start = earlier(args, depth)?;
            if let Some(value) = args.options.get(&name) {
                let changed = apply(start.case.position, value);
                start.case.position = changed
                    .map_err(|error| Failure::Message(format!("--{name} {value}: {error}")))?;
            }
            Ok(start)
        });
        self
    }

    /// Chooses the positions of a comparison, where purely random moves make poor ones. `sample` gets
    /// a position, a number of plies and a seed, and returns the moves to play. The same arguments
    /// must give the same moves.
    pub fn openings(
        mut self,
        sample: impl Fn(&P, usize, u64) -> Vec<P::Move> + Send + Sync + 'static,
    ) -> Self {
        self.spec.sampler = Some(Box::new(sample));
        self
    }
}

impl<P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static> Game<P, f64> {
    /// Says that the game has [dice](Position::is_chance), which makes
    /// [`Expectimax`](crate::Expectimax) its engine. `utilities` runs from what a loss is worth to the
    /// first player to what a win is, as in `-1.0..=1.0`. Means are fractions, so scores must be `f64`.
    pub fn chance(mut self, utilities: RangeInclusive<f64>) -> Self {
        self.stand_in = None;
        self.spec.dice = Some(Box::new(WithDice(Some(utilities.into_inner().into()))));
        self
    }
}

fn starting_at<P: Position + Clone + Send + Sync + 'static>(start: P) -> SetUp<P> {
    Box::new(move |_, _| Ok(Start { case: Case::new("", start.clone()), tree: None }))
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
        f.debug_struct("Game").field("name", &self.spec.name).finish_non_exhaustive()
    }
}
