//! Seeded random trees: their recipe, and their computed form.

use super::draws::Distribution;
use super::models::{Model, Parameters, Place};
use super::stored::{MAX_STORED_NODES, Tree};
use super::stored::{NO_PARENT, StoredNode, too_large};
use crate::games::{fold_key, variant_key};
use crate::{Error, IndexedMoves, Keyed, MAX_PLY, MoveList, Outcome, Player, Position};

/// With these limits no estimate can leave the range of `i32`.
const MOST_NOISE: u32 = 1_000_000;
const MOST_WIDTH: u32 = 100_000;

/// The parameters of a random tree of fixed width and depth.
///
/// Every node has an integer estimate: a simulated static evaluation for the player to move there. The
/// [`Model`] says how the estimates and the leaves are drawn. The same parameters give the same tree
/// on every platform and in every release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Synthetic(Parameters);

impl Default for Synthetic {
    fn default() -> Self {
        Self(Parameters {
            model: Model::Estimates,
            width: 5,
            depth: 7,
            spread: 100,
            error: 25,
            seed: 1,
            distribution: Distribution::Uniform,
        })
    }
}

impl Synthetic {
    /// Correlated estimates, with width 5, depth 7, spread 100, error 25, seed 1, uniform.
    pub fn new() -> Self {
        Self::default()
    }

    /// The kind of tree.
    pub fn model(self, model: Model) -> Self {
        Self(Parameters { model, ..self.0 })
    }

    /// The number of children of every inner node: 1 to 100,000.
    pub fn width(self, width: u32) -> Self {
        Self(Parameters { width, ..self.0 })
    }

    /// The depth of every leaf: 1 to [`MAX_PLY`].
    pub fn depth(self, depth: u16) -> Self {
        Self(Parameters { depth, ..self.0 })
    }

    /// The most by which two siblings' estimates differ: up to 1,000,000.
    pub fn spread(self, spread: u32) -> Self {
        Self(Parameters { spread, ..self.0 })
    }

    /// The most by which an inner node's estimate differs from the maximum of its children's
    /// negated estimates: up to 1,000,000. With 0, every estimate is the true value.
    pub fn error(self, error: u32) -> Self {
        Self(Parameters { error, ..self.0 })
    }

    /// The seed.
    pub fn seed(self, seed: u64) -> Self {
        Self(Parameters { seed, ..self.0 })
    }

    /// How differences and errors are distributed.
    pub fn distribution(self, distribution: Distribution) -> Self {
        Self(Parameters { distribution, ..self.0 })
    }

    #[cfg(feature = "cli")]
    pub(crate) fn parameters(self) -> Parameters {
        self.0
    }

    /// The root of a tree whose nodes are computed on demand. Nothing is stored, so the tree can be of
    /// any size.
    ///
    /// # Errors
    /// If a parameter is out of range.
    pub fn root(&self) -> Result<SyntheticNode, Error> {
        let Parameters { model, width, depth, spread, error, .. } = self.0;
        for (name, value, range) in [
            ("width", width, 1..=MOST_WIDTH),
            ("depth", depth.into(), 1..=MAX_PLY.into()),
            ("spread", spread, u32::from(model == Model::Ordered)..=MOST_NOISE),
            ("error", error, 0..=MOST_NOISE),
        ] {
            if !range.contains(&value) {
                let (least, most) = range.into_inner();
                let reason = format!("the {name} must be from {least} to {most}, not {value}");
                return Err(Error::Setting(reason));
            }
        }
        let variant = variant_key(self.0.rules(), Self::new().0.rules());
        Ok(SyntheticNode { recipe: self.0, variant, place: self.0.root() })
    }

    /// Builds the whole tree in memory.
    ///
    /// # Errors
    /// If a parameter is out of range, or the tree has more than 100,000,000 nodes.
    pub fn store(&self) -> Result<Tree<i32>, Error> {
        let SyntheticNode { recipe, variant, place: root } = self.root()?;
        let nodes = (0..recipe.depth)
            .try_fold(1u128, |nodes, _| nodes.checked_mul(recipe.width.into())?.checked_add(1));
        let Some(nodes) = nodes.filter(|&nodes| nodes <= MAX_STORED_NODES.into()) else {
            let digits = f64::from(recipe.depth) * f64::from(recipe.width).log10();
            let nodes = nodes.map_or(format!("about 10^{digits:.0}"), |nodes| nodes.to_string());
            return Err(too_large(&nodes));
        };
        let first_key = fold_key([variant, recipe.seed]);
        let mut tree = Tree { height: recipe.depth, first_key, ..Tree::empty() };
        tree.reserve(nodes as usize)?;
        tree.records.push(StoredNode::new(Some(recipe.estimate(&root)), NO_PARENT));
        let mut unexpanded = vec![(0, root)];
        while let Some((index, place)) = unexpanded.pop() {
            let first = tree.records.len();
            tree.records[index].set_children(first, recipe.width as usize);
            for number in 1..=recipe.width {
                let child = recipe.child(&place, number);
                if child.depth < recipe.depth {
                    unexpanded.push((tree.records.len(), child));
                }
                tree.records.push(StoredNode::new(Some(recipe.estimate(&child)), index as u32));
            }
        }
        Ok(tree)
    }
}

/// A node of a [`Synthetic`] tree that is computed on demand. It is also the game position at that
/// node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyntheticNode {
    recipe: Parameters,
    /// Sets its keys apart from those of other recipes with the same seed.
    variant: u64,
    place: Place,
}

impl SyntheticNode {
    /// The estimate, for the player to move here.
    #[inline]
    pub fn estimate(&self) -> i32 {
        self.recipe.estimate(&self.place)
    }

    /// The distance from the root.
    pub fn depth(&self) -> u16 {
        self.place.depth
    }
}

impl Position for SyntheticNode {
    type Move = u32;
    type Undo = Self;

    #[inline]
    fn turn(&self) -> Player {
        Player::after(self.place.depth.into())
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        (self.place.depth == self.recipe.depth).then(|| Outcome::from_points(self.estimate(), 0))
    }

    #[inline]
    fn moves(&self, out: &mut MoveList<u32>) {
        out.extend(1..self.recipe.width + 1);
    }

    #[inline]
    fn make(&mut self, &number: &u32) -> Self {
        let parent = *self;
        self.place = self.recipe.child(&parent.place, number);
        parent
    }

    #[inline]
    fn unmake(&mut self, _: &u32, parent: Self) {
        self.place = parent.place;
    }
}

impl std::fmt::Display for SyntheticNode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let children = if self.outcome().is_some() { 0 } else { self.recipe.width };
        super::describe(f, self.depth(), Some(self.estimate()), children)
    }
}

impl Keyed for SyntheticNode {
    #[inline]
    fn key(&self) -> u64 {
        self.place.seed ^ self.variant
    }
}

impl IndexedMoves for SyntheticNode {
    #[inline]
    fn move_index(&number: &u32) -> usize {
        number as usize
    }
}
