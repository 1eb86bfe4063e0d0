//! The games `synthetic` and `tree`.

use std::path::Path;

use plyward::games::tree::{Estimates, Synthetic, SyntheticNode, TextFormat, Tree, TreeNode};
use plyward::order::Static;
use plyward::{Algorithm, Position, Score};

use super::{Depths, Game, ScoresName, SyntheticArgs, Task};
use crate::engine::Defaults;
use crate::failure::{Result, fail};
use crate::input::Input;
use crate::orderers::Kind;
use crate::suite::{BadLine, Case};

const SEARCH: Defaults = Defaults::search(Algorithm::Mtdf, &[Kind::Table], 16.0);
const DEPTHS: Depths = Depths { search: None, compare: None, trace: None, opening: 0 };
/// Tree text up to this size is repeated in the output as its `position`.
const LARGEST_SHOWN: u64 = 200;

fn no_lines<P: Position>() -> std::result::Result<Case<P>, BadLine> {
    Err(BadLine::new(1, "a tree is not read line by line"))
}

pub struct SyntheticGame {
    recipe: Synthetic,
    root: SyntheticNode,
    width: u32,
    depth: u16,
    seed: u64,
}

impl SyntheticGame {
    pub fn new(args: &SyntheticArgs, depth: Option<u16>) -> Result<Self> {
        let recipe = args.recipe(depth);
        Ok(Self {
            recipe,
            root: recipe.root()?,
            width: args.width(),
            depth: depth.unwrap_or(SyntheticArgs::DEPTH),
            seed: args.seed(),
        })
    }
}

impl Game for SyntheticGame {
    type Position = SyntheticNode;
    type Evaluator = Estimates;
    /// All that a tree knows about its moves is their estimates.
    type Orderer = Static;

    const SEARCH: Defaults = SEARCH;
    const SOLVE: Defaults = SEARCH;
    const DEPTHS: Depths = DEPTHS;

    fn start(&self) -> Case<SyntheticNode> {
        Case::new(format!("seed {}", self.seed), self.root)
    }

    fn read(&self, _: &str, _: bool) -> std::result::Result<Case<SyntheticNode>, BadLine> {
        no_lines()
    }

    fn height(&self) -> Option<u16> {
        Some(self.depth)
    }

    fn uniform_width(&self) -> Option<u32> {
        Some(self.width)
    }

    fn sample(&self, _: &SyntheticNode, _: usize, seed: u64) -> SyntheticNode {
        self.recipe.seed(seed).root().expect("the recipe was accepted with another seed")
    }
}

pub struct TreeGame<S: Score> {
    tree: &'static Tree<S>,
    name: String,
    has_estimates: bool,
}

impl<S: Score> Game for TreeGame<S> {
    type Position = TreeNode<'static, S>;
    type Evaluator = Estimates;
    type Orderer = Static;

    const SEARCH: Defaults = SEARCH;
    const SOLVE: Defaults = SEARCH;
    const DEPTHS: Depths = DEPTHS;

    fn start(&self) -> Case<Self::Position> {
        Case::new(self.name.clone(), self.tree.root())
    }

    fn read(&self, _: &str, _: bool) -> std::result::Result<Case<Self::Position>, BadLine> {
        no_lines()
    }

    fn height(&self) -> Option<u16> {
        Some(self.tree.height())
    }

    fn can_deepen(&self) -> bool {
        self.has_estimates
    }

    fn uniform_width(&self) -> Option<u32> {
        self.tree.uniform_width()
    }

    fn label(&self, path: &[u32]) -> Option<String> {
        path.iter()
            .try_fold(self.tree.root(), |node, &number| node.child(number))?
            .label()
            .map(String::from)
    }
}

/// Work that can be done on a tree of either score type.
pub trait TreeTask {
    type Output;

    fn run<S: Score>(self, tree: Tree<S>, name: String) -> Result<Self::Output>;
}

pub struct AsGame<T>(pub T);

impl<T: Task> TreeTask for AsGame<T> {
    type Output = T::Output;

    fn run<S: Score>(self, tree: Tree<S>, name: String) -> Result<T::Output> {
        // Extra threads need positions that borrow nothing, and the tree is wanted until we exit.
        self.0.run(&TreeGame {
            has_estimates: tree.has_estimates(),
            tree: Box::leak(Box::new(tree)),
            name,
        })
    }
}

/// Reads a tree, with integer scores if they all are whole numbers, and runs `task` on it.
pub fn with_tree<T: TreeTask>(
    text: Option<&str>,
    file: Option<&Path>,
    scores: Option<ScoresName>,
    width: Option<u32>,
    task: T,
) -> Result<T::Output> {
    let (source, text) = match (text, file) {
        (Some(text), _) => ("--position".into(), text.into()),
        (None, Some(file)) => {
            let mut input = Input::open(file)?;
            let text = input.read_all()?;
            (input.name, text)
        }
        (None, None) => {
            return fail("the game tree needs a tree: --position '[[3,12],[2,4]]' or --file FILE");
        }
    };
    let format = TextFormat::new().scores(ScoresName::or_root(scores));
    let format = width.map_or(format, |width| format.width(width));
    fn hand_over<S: Score, T: TreeTask>(
        tree: Tree<S>,
        format: TextFormat,
        source: String,
        task: T,
    ) -> Result<T::Output> {
        let name = if tree.node_count() <= LARGEST_SHOWN {
            format.display(&tree).to_string()
        } else {
            source
        };
        task.run(tree, name)
    }
    if let Ok(tree) = format.read::<i64>(&text) {
        drop(text);
        return hand_over(tree, format, source, task);
    }
    match format.read::<f64>(&text) {
        Ok(tree) => hand_over(tree, format, source, task),
        Err(error) => fail(format_args!("{source}, {error}")),
    }
}
