//! The games `synthetic` and `tree`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use clap::{Args, FromArgMatches};

use crate::cli::abilities::Shape;
use crate::cli::commands::{experiment, generate, theory};
use crate::cli::dice::{Utilities, WithDice};
use crate::cli::engines::NEEDS_CHANCE;
use crate::cli::failure::{Failure, Result, fail, refuse};
use crate::cli::flags::{self, GameArgs};
use crate::cli::game::Game;
use crate::cli::identity;
use crate::cli::kernel::Rules;
use crate::cli::numbers::{plies, whole};
use crate::cli::spec::{GameOption, Start, TreeStart};
use crate::cli::trees::{Source, SyntheticArgs, TextArgs};
use crate::games::suite::case::Case;
use crate::games::tree::{Estimates, SyntheticNode, Tree, TreeNode};
use crate::lab::results::row::fingerprint;
use crate::order::Static;
use crate::score::holds_fractions;
use crate::search::WHOLE_SCORES;
use crate::{IndexedMoves, Score};

/// Tree text up to this size is repeated in the output as its `position`.
const LARGEST_SHOWN: u64 = 200;

#[derive(Args)]
struct SyntheticOptions {
    #[command(flatten)]
    recipe: SyntheticArgs,
    /// The depth of the tree, if searches are to stop short of it [default: --depth]
    #[arg(long, value_name = "N", value_parser = plies)]
    height: Option<u16>,
}

#[derive(Args)]
struct TextOptions {
    #[command(flatten)]
    format: TextArgs,
    /// Which tree of a file that holds several, counted from 1
    #[arg(long, value_name = "N", value_parser = whole::<usize>)]
    pick: Option<usize>,
}

/// Seeded synthetic trees. They bring the commands `experiment`, `generate` and `theory` with them.
#[inline]
pub fn synthetic() -> Game<SyntheticNode, i32> {
    let game = Game::keyed_with_set_up("synthetic", Box::new(set_up_synthetic), Estimates::new);
    let mut game = as_tree::<SyntheticOptions, _, _>(game)
        .auto(crate::games::tree::auto)
        .defaults("search", "--algorithm mtdf --order auto:game --depth-step 2");
    game.tools.extend([experiment::tool(), generate::tool(), theory::tool()]);
    game
}

/// A tree that is given as text. Until something is added to it, a tree of whole numbers is
/// searched in `i64`, and so is exact beyond 2^53.
#[inline]
pub fn tree() -> Game<TreeNode<'static, f64>, f64> {
    let source = Arc::new(OnceLock::new());
    let (mut game, in_integers) = (tree_of::<f64>(source.clone()), tree_of::<i64>(source).spec);
    game.spec.dice = Some(Box::new(WithDice(None)));
    game.stand_in = Some(Box::new(move |call, printer| {
        in_integers.set_up(&call.game, None).ok()?;
        // What needs fractions is refused before anything is searched, and then runs in floats.
        let needs_floats = |why: &str| why.ends_with(NEEDS_CHANCE) || why.ends_with(WHOLE_SCORES);
        Some(call.run(&in_integers, printer))
            .filter(|result| !matches!(result, Err(Failure::Message(why)) if needs_floats(why)))
    }));
    game
}

fn as_tree<A: Args, P: Rules + IndexedMoves + Display, S: Score>(
    mut game: Game<P, S>,
) -> Game<P, S> {
    let flags = A::augment_args(clap::Command::new(""));
    game.spec.options =
        flags.get_arguments().map(|arg| GameOption { arg: arg.clone(), usual: None }).collect();
    // All that a tree knows about its moves is their estimates.
    game.indexed_moves()
        .drawing()
        .orderer("game", Static::new)
        .defaults("search", "--algorithm mtdf --order table")
}

fn options<A: Args + FromArgMatches>(args: &GameArgs) -> Result<A> {
    flags::parse(args.options.iter().map(|(name, value)| format!("--{name}={value}")))
        .map_err(Failure::Message)
}

fn set_up_synthetic(args: &GameArgs, depth: Option<u16>) -> Result<Start<SyntheticNode>> {
    // The output names a tree as `seed 7`, so that is a position too.
    let named =
        args.position.as_ref().and_then(|text| whole(text.trim().strip_prefix("seed")?).ok());
    let is_text = args.file.is_some() || (args.position.is_some() && named.is_none());
    refuse(
        is_text,
        "--position and --file",
        "are not for synthetic, whose tree comes from its seed; try the game tree",
    )?;
    refuse(named.is_some() && args.seed.is_some(), "--seed", "and --position both name the tree")?;
    let SyntheticOptions { recipe: flags, height } = options(args)?;
    let depth = height.or(depth);
    let seed = named.unwrap_or(args.seed());
    let recipe = flags.recipe(depth, seed)?;
    let seeded = move |seed: u64| Ok(Case::new(format!("seed {seed}"), recipe.seed(seed).root()?));
    let height = depth.unwrap_or(SyntheticArgs::DEPTH);
    let tree = TreeStart {
        shape: Shape {
            height,
            has_estimates: true,
            uniform_width: Some(flags.width()),
            has_chance: false,
            utilities: None,
        },
        fingerprint: Box::new(move || identity::of_synthetic(recipe)),
        description: Some(flags.description()),
        label: None,
        seeded: Some(Box::new(seeded)),
        several: Vec::new(),
    };
    Ok(Start { case: seeded(seed)?, tree: Some(tree) })
}

/// The text is read once, since standard input cannot be read again.
type SharedSource = Arc<OnceLock<Result<Source>>>;

fn tree_of<S: Score>(source: SharedSource) -> Game<TreeNode<'static, S>, S> {
    // By options. Extra threads need positions that borrow nothing, so a tree stays until we exit.
    let trees = Mutex::new(BTreeMap::<_, &'static [Tree<S>]>::new());
    let set_up = move |args: &GameArgs, _: Option<u16>| {
        let source = source.get_or_init(|| open(args)).as_ref().map_err(Failure::clone)?;
        let TextOptions { format, pick } = options(args)?;
        let mut trees = trees.lock().unwrap_or_else(PoisonError::into_inner);
        let (key, format) = (
            (format.width, args.options.get("scores").cloned()),
            format.format().min_root(args.has_min_root),
        );
        let all: &'static [Tree<S>] = match trees.get(&key) {
            Some(all) => all,
            None => source.read_many(format)?.leak(),
        };
        trees.insert(key, all);
        let count = all.len();
        let outside = pick.is_some_and(|number| !(1..=count).contains(&number));
        refuse(
            outside,
            "--pick",
            format_args!("takes 1 to {count}, the trees in {}", source.name),
        )?;
        let chosen = pick.map_or(0..count, |number| number - 1..number);
        let case = |place: usize| {
            let name = match &all[place] {
                tree if tree.node_count() <= LARGEST_SHOWN => format.display(tree).to_string(),
                _ if count > 1 => format!("{}, tree {}", source.name, place + 1),
                _ => source.name.clone(),
            };
            Case::new(name, all[place].root())
        };
        let several = chosen.clone().filter(|_| chosen.len() > 1).map(case).collect();
        Ok(Start {
            case: case(chosen.start),
            tree: Some(TreeStart { several, ..start_of(&all[chosen]) }),
        })
    };
    as_tree::<TextOptions, _, _>(Game::keyed_with_set_up("tree", Box::new(set_up), Estimates::new))
}

/// There must be a tree.
fn start_of<S: Score>(trees: &'static [Tree<S>]) -> TreeStart<TreeNode<'static, S>> {
    let label = |path: &[u32]| {
        let node = path.iter().try_fold(trees[0].root(), |node, &number| node.child(number));
        node?.label().map(String::from)
    };
    let size = |tree: &Tree<S>| (tree.uniform_width(), tree.height());
    let (width, height) = size(&trees[0]);
    TreeStart {
        shape: Shape {
            height: trees.iter().map(Tree::height).fold(height, u16::max),
            has_estimates: trees.iter().all(Tree::has_estimates),
            uniform_width: width
                .filter(|_| trees[1..].iter().all(|it| size(it) == (width, height))),
            has_chance: trees.iter().any(Tree::has_chance),
            utilities: holds_fractions::<S>().then(|| utilities(trees)),
        },
        fingerprint: Box::new(|| {
            trees.iter().fold(0, |hash, tree| fingerprint(format_args!("{hash} {tree}")))
        }),
        description: None,
        label: Some(Box::new(label)),
        seeded: None,
        several: Vec::new(),
    }
}

/// The least and the greatest score in these trees, for the root player.
fn utilities<S: Score>(trees: &[Tree<S>]) -> Utilities {
    let ends = trees.iter().map(Tree::score_range).flat_map(|range| [*range.start(), *range.end()]);
    let widest = |[least, most]: Utilities, score: f64| [least.min(score), most.max(score)];
    ends.filter_map(|score| score.to_f64()).fold([f64::INFINITY, f64::NEG_INFINITY], widest)
}

fn open(args: &GameArgs) -> Result<Source> {
    match (&args.position, &args.file) {
        (Some(text), _) => Ok(Source { name: "--position".into(), text: text.clone() }),
        (None, Some(file)) => Source::open(file),
        (None, None) => {
            fail("the game tree needs a tree: --position '[[3,12],[2,4]]' or --file FILE")
        }
    }
}
