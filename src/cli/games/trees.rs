//! The games `synthetic` and `tree`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use clap::{Args, FromArgMatches};

use crate::cli::args::numbers::{plies, score_range, whole};
use crate::cli::args::trees::{Source, SyntheticArgs, TextArgs};
use crate::cli::args::{GameArgs, parse};
use crate::cli::commands::{experiment, generate, identity, theory};
use crate::cli::erased::any::AnyPosition;
use crate::cli::erased::declaration::Declaration;
use crate::cli::erased::typed::any_position;
use crate::cli::erased::variant::{AnyCase, SetUp, Trees};
use crate::cli::failure::{Failure, Result, fail, refuse};
use crate::cli::formats::case::Case;
use crate::cli::io::results::row::fingerprint;
use crate::games::tree::{Estimates, Synthetic, SyntheticNode, Tree, TreeNode};
use crate::order::Static;
use crate::score::holds_fractions;
use crate::setup::TreeShape;
use crate::setup::parts::{self, Portable};
use crate::{Game, IndexedMoves, Score};

/// Tree text up to this size is repeated in the output as its `position`.
const LARGEST_SHOWN: u64 = 200;

#[derive(Args)]
struct SyntheticOptions {
    #[command(flatten)]
    recipe: SyntheticArgs,
    /// The depth of the tree, if it is deeper than the search [default: --depth]
    #[arg(long, value_name = "N", value_parser = plies)]
    height: Option<u16>,
}

#[derive(Args)]
struct TextOptions {
    #[command(flatten)]
    format: TextArgs,
    /// Which tree to use from a file that holds several, counted from 1
    #[arg(long, value_name = "N", value_parser = whole::<usize>)]
    pick: Option<usize>,
    /// For star1 and star2: the range in which all scores are known to lie [default: from the tree's lowest score to its highest]
    #[arg(long, value_name = "LOW..HIGH", value_parser = score_range, allow_hyphen_values = true)]
    utilities: Option<[f64; 2]>,
}

/// Seeded synthetic trees. This game also adds the commands `experiment`, `generate` and `theory`.
#[inline]
pub fn synthetic() -> Game<SyntheticNode, i32> {
    let starts = |parts| -> SetUp {
        let erase: Erase = Arc::new(move |root| any_position(&parts, root));
        Box::new(move |args, depth| set_up_synthetic(erase.clone(), args, depth))
    };
    let root = Synthetic::new().root().expect("the default tree is valid");
    let mut game =
        as_tree::<SyntheticOptions, _, _>(Game::keyed("synthetic", root, Estimates::new))
            .auto(crate::games::tree::auto)
            .defaults(
                "search",
                "--algorithm mtdf --order table --table-from-depth 2 --depth-step 2",
            );
    game.parts.seeded_tree = Some(|depth, seed| Synthetic::new().depth(depth).seed(seed).root());
    game.for_command(|it| {
        it.starts = Some(Box::new(starts));
        it.tools = vec![experiment::tool, generate::tool, theory::tool];
    })
}

/// A tree that is given as text. Unless you add something to this game, a tree of whole numbers is searched in `i64`,
/// and so is exact beyond 2^53.
#[inline]
pub fn tree() -> Game<TreeNode<'static, f64>, f64> {
    let source = Arc::new(OnceLock::new());
    let mut game = tree_of::<f64>(source.clone());
    game.parts.expectimax = Some(parts::expectimax);
    game.parts.description.has_additions = false;
    game.for_command(|it| it.in_integers = Some(tree_of::<i64>(source).erased().set_up))
}

fn as_tree<A: Args, P: Portable + IndexedMoves + Display, S: Score>(
    game: Game<P, S>,
) -> Game<P, S> {
    let flags = A::augment_args(clap::Command::new(""));
    // All that a tree knows about its moves is their estimates.
    game.for_command(|it| it.tree_flags = flags.get_arguments().cloned().collect())
        .indexed_moves()
        .drawing()
        .orderer("game", Static::new)
        .defaults("search", "--algorithm mtdf --order table")
}

fn options<A: Args + FromArgMatches>(args: &GameArgs) -> Result<A> {
    parse(args.options.iter().map(|(name, value)| format!("--{name}={value}")))
        .map_err(Failure::Message)
}

type Erase = Arc<dyn Fn(SyntheticNode) -> AnyPosition + Send + Sync>;

fn set_up_synthetic(
    erase: Erase,
    args: &GameArgs,
    depth: Option<u16>,
) -> Result<(AnyCase, Option<Trees>)> {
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
    let seeded = move |seed: u64| -> Result<AnyCase> {
        Ok(Case::new(format!("seed {seed}"), erase(recipe.seed(seed).root()?)))
    };
    let start = seeded(seed)?;
    let trees = Trees {
        shape: TreeShape {
            height: depth.unwrap_or(SyntheticArgs::DEPTH),
            has_estimates: true,
            ..TreeShape::default()
        },
        uniform_width: Some(flags.width()),
        description: Some(flags.description()),
        fingerprint: Box::new(move || identity::of_synthetic(recipe)),
        seeded: Some(Box::new(seeded)),
        several: Vec::new(),
    };
    Ok((start, Some(trees)))
}

/// The text is read once, since standard input cannot be read again.
type SharedSource = Arc<OnceLock<Result<Source>>>;

fn tree_of<S: Score>(source: SharedSource) -> Game<TreeNode<'static, S>, S> {
    // The flags give the tree, so this leaf only stands in for it.
    let leaf: &Tree<S> = Box::leak(Box::new("0".parse().expect("a leaf is a tree")));
    as_tree::<TextOptions, _, _>(Game::keyed("tree", leaf.root(), Estimates::new)).for_command(
        |it| {
            it.starts = Some(Box::new(|parts| set_up_tree(parts, source)));
            it.label = |node| node.label().map(String::from);
        },
    )
}

fn set_up_tree<S: Score>(
    parts: Arc<Declaration<TreeNode<'static, S>, S>>,
    source: SharedSource,
) -> SetUp {
    // By options. Extra threads need positions that borrow nothing, so a tree stays until we exit.
    let trees = Mutex::new(BTreeMap::<_, &'static [Tree<S>]>::new());
    Box::new(move |args, _| {
        let source = source.get_or_init(|| open(args)).as_ref().map_err(Failure::clone)?;
        let TextOptions { format, pick, utilities } = options(args)?;
        let mut trees = trees.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (format.width, args.options.get("scores").cloned());
        let format = format.format().min_root(args.has_min_root);
        let all: &'static [Tree<S>] = match trees.get(&key) {
            Some(all) => all,
            None => source.read_many(format)?.leak(),
        };
        trees.insert(key, all);
        let count = all.len();
        if pick.is_some_and(|number| !(1..=count).contains(&number)) {
            return fail(format_args!("--pick takes 1 to {count}, the trees in {}", source.name));
        }
        let chosen = pick.map_or(0..count, |number| number - 1..number);
        let case = |place: usize| {
            let name = match &all[place] {
                tree if tree.node_count() <= LARGEST_SHOWN => format.display(tree).to_string(),
                _ if count > 1 => format!("{}, tree {}", source.name, place + 1),
                _ => source.name.clone(),
            };
            Case::new(name, any_position(&parts, all[place].root()))
        };
        let several =
            if chosen.len() > 1 { chosen.clone().map(case).collect() } else { Vec::new() };
        let (start, mut described) = (case(chosen.start), described(&all[chosen], several));
        if let Some(stated) = utilities {
            state_utilities(&mut described.shape, stated, args)?;
        }
        Ok((start, Some(described)))
    })
}

/// Puts the range of `--utilities`, which is MAX's, in the place of the trees' own.
fn state_utilities(trees: &mut TreeShape, stated: [f64; 2], args: &GameArgs) -> Result<()> {
    let Some(own) = trees.utilities.filter(|_| trees.has_chance || args.needs_fractions) else {
        return fail("--utilities is for a tree with chance nodes");
    };
    let across = |[least, most]: [f64; 2]| {
        if args.has_min_root { [0.0 - most, 0.0 - least] } else { [least, most] }
    };
    let ([low, high], [least, most]) = (stated, across(own));
    refuse(
        least < low || most > high,
        &format!("--utilities {low}..{high}"),
        format_args!("does not hold all scores of the tree, which run from {least} to {most}"),
    )?;
    trees.utilities = Some(across(stated));
    trees.has_stated_utilities = true;
    Ok(())
}

/// There must be a tree.
fn described<S: Score>(trees: &'static [Tree<S>], several: Vec<AnyCase>) -> Trees {
    let size = |tree: &Tree<S>| (tree.uniform_width(), tree.height());
    let (width, height) = size(&trees[0]);
    let are_alike = trees[1..].iter().all(|it| size(it) == (width, height));
    Trees {
        shape: TreeShape {
            height: trees.iter().map(Tree::height).fold(height, u16::max),
            has_estimates: trees.iter().all(Tree::has_estimates),
            has_chance: trees.iter().any(Tree::has_chance),
            utilities: holds_fractions::<S>().then(|| utilities(trees)),
            has_stated_utilities: false,
        },
        uniform_width: if are_alike { width } else { None },
        description: None,
        fingerprint: Box::new(|| {
            trees.iter().fold(0, |hash, tree| fingerprint(format_args!("{hash} {tree}")))
        }),
        seeded: None,
        several,
    }
}

/// The least and the greatest score in these trees, for the root player.
fn utilities<S: Score>(trees: &[Tree<S>]) -> [f64; 2] {
    let ends = trees.iter().map(Tree::score_range).flat_map(|range| [*range.start(), *range.end()]);
    let widest = |[least, most]: [f64; 2], score: f64| [least.min(score), most.max(score)];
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
