//! The format of tree text, and the ways in to its reader.

use std::str::FromStr;

use super::Tree;
use super::lexer::{Lexer, Token};
use super::read::read_tree;
use crate::Score;
use crate::games::ParseError;

/// Whose point of view the scores in tree text take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scores {
    /// Scores are for the textbook's MAX, who is the root player unless there is a
    /// [`min_root`](TextFormat::min_root).
    #[default]
    Root,
    /// Scores are for the player to move at each node, as in negamax.
    Mover,
}

/// Reads and writes tree text, such as `[[3,12,8],B=2:[2,4,6]]`.
///
/// An inner node may carry an estimate (`2:`) and any node a label (`B=`). Brackets may be round,
/// square or curly, commas are optional, and `#` starts a comment. `str::parse` and `Display` use
/// the default format.
///
/// A tree of `f32` or `f64` scores may have `inf` and `-inf`, or `∞`, and chance nodes: `?[3,9]` has even odds, and
/// `?[1/4@3, 0.75@[1,2]]` gives the probabilities. A chance node does not change whose turn it is.
///
/// ```
/// use plyward::games::tree::{TextFormat, Tree};
///
/// let tree: Tree<i32> = TextFormat::new().width(2).read("3 5 6 9")?;
/// assert_eq!(tree.to_string(), "[[3,5],[6,9]]");
/// # Ok::<(), plyward::games::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct TextFormat {
    scores: Scores,
    has_min_root: bool,
    pub(super) width: Option<u32>,
}

impl TextFormat {
    /// Nested lists, with scores for the root player.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets whose point of view the scores take.
    pub fn scores(self, scores: Scores) -> Self {
        Self { scores, ..self }
    }

    /// Says that MIN moves first, and so wants the lowest of the numbers.
    pub fn min_root(self, has_min_root: bool) -> Self {
        Self { has_min_root, ..self }
    }

    /// Converts between the text's score and the mover's, in either direction, after the turn has
    /// passed so often.
    pub(super) fn convert<S: Score>(&self, score: S, turns: usize) -> S {
        let is_mins_turn = (turns % 2 == 1) != self.has_min_root;
        if self.scores == Scores::Root && is_mins_turn { S::zero() - score } else { score }
    }

    /// Reads a flat list as the leaves of a uniform tree of this width.
    pub fn width(self, width: u32) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Reads one tree.
    ///
    /// # Errors
    /// If the text is not one tree, nests deeper than [`MAX_PLY`](crate::MAX_PLY), or has a number that `S` cannot
    /// hold exactly.
    pub fn read<S: Score>(&self, text: &str) -> Result<Tree<S>, ParseError> {
        read_tree(*self, &mut Lexer::new(text)?, false)
    }

    /// Reads one tree or several. Each further tree starts on a new line, and has brackets.
    ///
    /// # Errors
    /// If [`read`](Self::read) would refuse any of the trees.
    pub fn read_many<S: Score>(&self, text: &str) -> Result<Vec<Tree<S>>, ParseError> {
        let (mut lexer, mut trees) = (Lexer::new(text)?, Vec::new());
        while trees.is_empty() || lexer.token != Token::End {
            let start = lexer.offset;
            let tree = read_tree(*self, &mut lexer, true)?;
            if !trees.is_empty() && !text[start..lexer.offset].contains(['[', '(', '{']) {
                return Err(lexer.error(start, "among several trees, each needs its brackets"));
            }
            trees.push(tree);
        }
        Ok(trees)
    }
}

impl<S: Score> FromStr for Tree<S> {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        TextFormat::new().read(text)
    }
}
