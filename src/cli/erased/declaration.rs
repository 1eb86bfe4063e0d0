//! What a [`Game`] holds for the command alone, and the step that leaves its types behind.

use std::error::Error;
use std::sync::Arc;

use clap::{Arg, ArgAction};

use super::typed::any_position;
use super::variant::{AnyGame, GameInfo, SetUp, starting_at};
use crate::cli::formats::Notation;
use crate::cli::formats::case::{BadLine, Case};
use crate::cli::tool::Tool;
use crate::games::ParseError;
use crate::setup::Description;
use crate::setup::GameOption;
use crate::setup::parts::Parts;
use crate::{Game, Position, Score};

/// Makes the function that sets a game up, once all its parts are known.
type Starts<P, S> = Box<dyn FnOnce(Arc<Declaration<P, S>>) -> SetUp + Send + Sync>;

pub struct ForCommand<P: Position, S: Score> {
    pub notation: Notation<P>,
    pub label: fn(&P) -> Option<String>,
    /// The position as perft figures mean it, and as a runner may play on from it.
    pub without_draw_rules: fn(P) -> P,
    pub alias: Option<&'static str>,
    /// What a trace calls the first and the second player.
    pub side_names: Option<[&'static str; 2]>,
    /// The commands that come with the game.
    pub tools: Vec<fn() -> Tool>,
    /// A tree's flags, which give the whole tree.
    pub tree_flags: Vec<Arg>,
    /// For a tree, in the place of the game's start.
    pub starts: Option<Starts<P, S>>,
    /// Sets up the same tree with integer scores, if its text has only those. That game knows of
    /// nothing that is added to this one later.
    pub in_integers: Option<SetUp>,
}

/// All that a program has said of its game, in the game's own types.
pub struct Declaration<P: Position, S: Score> {
    pub parts: Arc<Parts<P, S>>,
    pub notation: Notation<P>,
    pub label: fn(&P) -> Option<String>,
    pub without_draw_rules: fn(P) -> P,
}

impl<P: Position, S: Score> Default for ForCommand<P, S> {
    fn default() -> Self {
        Self {
            notation: Notation::of_moves(),
            label: |_| None,
            without_draw_rules: |position| position,
            alias: None,
            side_names: None,
            tools: Vec::new(),
            tree_flags: Vec::new(),
            starts: None,
            in_integers: None,
        }
    }
}

impl<P, S> Game<P, S>
where
    P: Position<Move: Send + Sync> + Clone + Send + Sync + 'static,
    S: Score,
{
    /// Reads the lines of a `--file` in a format of the game's own. `read` gets the start position
    /// and a line. Without this, a line is a position and then operations such as
    /// `; score 1; bm MOVE`.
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
        self,
        read: impl Fn(&P, &str) -> Result<Case<P>, Box<dyn Error>> + Send + Sync + 'static,
    ) -> Self {
        let read = Box::new(move |start: &P, line: &str| read(start, line).map_err(bad_line));
        self.for_command(|it| it.notation.read_line = Some(read))
    }

    pub(crate) fn for_command(mut self, change: impl FnOnce(&mut ForCommand<P, S>)) -> Self {
        let mut own = self.take_for_command();
        change(&mut own);
        self.for_command = Some(own);
        self
    }

    fn take_for_command(&mut self) -> Box<ForCommand<P, S>> {
        self.for_command.take().and_then(|it| it.downcast().ok()).unwrap_or_default()
    }

    /// Leaves the game's types behind.
    pub(crate) fn erased(mut self) -> AnyGame {
        let ForCommand {
            mut notation,
            label,
            without_draw_rules,
            alias,
            side_names,
            tools,
            tree_flags,
            starts,
            in_integers,
        } = *self.take_for_command();
        if let Some((read, write)) = self.parts.notation.clone() {
            notation.read_position = Some(Box::new(move |start, text| {
                read(start, text).map(|position| Case::new(text.trim(), position)).map_err(bad_line)
            }));
            notation.write_position = Some(Box::new(move |position| write(position)));
        }
        let mut info = GameInfo::new(&self.parts.description, tree_flags, in_integers);
        (info.alias, info.side_names, info.tools) = (alias, side_names, tools);
        (info.gather, info.write_pgn) = (notation.gather, notation.write_pgn);
        info.has_own_lines = notation.read_line.is_some();
        let declaration = Arc::new(Declaration {
            parts: Arc::new(self.parts),
            notation,
            label,
            without_draw_rules,
        });
        let set_up = match starts {
            Some(starts) => starts(declaration),
            None => starting_at(any_position(&declaration, self.start)),
        };
        AnyGame { info, set_up }
    }
}

impl GameInfo {
    fn new(description: &Description, tree_flags: Vec<Arg>, in_integers: Option<SetUp>) -> Self {
        Self {
            description: description.clone(),
            alias: None,
            flags: tree_flags.into_iter().chain(description.options.iter().map(flag)).collect(),
            side_names: None,
            has_own_lines: false,
            gather: None,
            write_pgn: None,
            tools: Vec::new(),
            in_integers: in_integers.filter(|_| !description.has_additions),
        }
    }
}

fn flag(GameOption { name, default, help }: &GameOption) -> Arg {
    let arg = Arg::new(name.clone()).long(name.clone());
    match default {
        Some(default) => arg.value_name("VALUE").help(format!("{help} [default: {default}]")),
        None => arg.action(ArgAction::SetTrue).help(help.clone()),
    }
}

/// A [`ParseError`] knows its column.
fn bad_line(error: Box<dyn Error>) -> BadLine {
    match error.downcast::<ParseError>() {
        Ok(error) => BadLine::from(*error),
        Err(error) => BadLine { lines_down: 0, column: 1, reason: error.to_string() },
    }
}
