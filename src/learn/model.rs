//! The kinds of model, the choice among them, and the room for their weights.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::board::Layout;
use super::network::{self, Network};
use super::patterns::{Patterns, Table, table_size};
use super::shapes;
use super::tuples::Tuples;

/// What turns a board into a value. Each model also adds up the game's weighted
/// [features](Layout::features).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Model {
    /// One weight for each pattern on the board's [tuples](Layout::tuples). This model plays less well than a
    /// network, but its file is smaller.
    Tuples,
    /// A small neural network, which sees the patterns on the tuples, and each cell that is in no tuple. This
    /// is the default.
    Network,
    /// The features alone. This is the default for a layout with no cells.
    Linear,
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Tuples => "tuples",
            Self::Network => "network",
            Self::Linear => "linear",
        })
    }
}

/// No model has more weights than this, which is 128 MiB while it trains.
const MOST_WEIGHTS: usize = 1 << 25;
/// The most tuples, with their images.
const MOST_TUPLES: usize = 1 << 16;
const TOO_LARGE: &str =
    "the model would be too large: use fewer cells, kinds, tuples, phases or symmetries";

/// The part of a model that looks at the cells.
#[derive(Debug)]
pub(super) enum Body {
    Tuples(Tuples),
    Network(Network),
    None,
}

impl Body {
    /// The body of the `asked` model, or the one that suits the layout.
    pub fn choose(layout: &Layout, asked: Option<Model>) -> Result<Self, String> {
        match asked.unwrap_or(if layout.cells == 0 { Model::Linear } else { Model::Network }) {
            Model::Linear if layout.features.is_empty() => {
                Err("a linear model needs features: see `Layout::features`".into())
            }
            Model::Linear => Ok(Self::None),
            Model::Network if layout.cells == 0 => {
                Err("a network needs cells: see `Layout::cells`".into())
            }
            Model::Network => {
                let tables =
                    shapes::tables(layout, |tables| Network::default_units(layout, tables));
                let units = Network::default_units(layout, &tables);
                Self::network(layout, tables, units)
            }
            Model::Tuples => match shapes::tables(layout, |_| layout.phases) {
                tables if tables.iter().all(|table| table[0].len() == 1) => {
                    Err("tuples need a grid of up to 6 kinds, or `Layout::tuples`".into())
                }
                tables => Self::tuples(layout, tables),
            },
        }
    }

    pub fn tuples(layout: &Layout, tables: Vec<Table>) -> Result<Self, String> {
        refuse_large(layout, &tables, layout.phases)?;
        Ok(Self::Tuples(Tuples::new(layout, tables)))
    }

    pub fn network(layout: &Layout, tables: Vec<Table>, units: usize) -> Result<Self, String> {
        refuse_large(layout, &tables, units)?;
        Ok(Self::Network(Network::new(layout, tables, units)))
    }

    pub fn model(&self) -> Model {
        match self {
            Self::Tuples(_) => Model::Tuples,
            Self::Network(_) => Model::Network,
            Self::None => Model::Linear,
        }
    }

    /// Whether it reads `tuple` or an image of that. Features alone need none.
    pub fn has_tuple(&self, layout: &Layout, tuple: &[usize]) -> bool {
        let (Self::Tuples(Tuples { tables, .. }) | Self::Network(Network { tables, .. })) = self
        else {
            return true;
        };
        let wanted = shapes::least_image(tuple, layout);
        tables.iter().flatten().any(|known| shapes::least_image(known, layout) == wanted)
    }

    pub fn patterns(&self) -> Option<&Patterns> {
        match self {
            Self::Tuples(tuples) => Some(&tuples.patterns),
            Self::Network(network) => Some(&network.patterns),
            Self::None => None,
        }
    }

    /// The number of weights.
    pub fn size(&self, layout: &Layout) -> usize {
        match self {
            Self::Tuples(tuples) => tuples.size * layout.phases,
            Self::Network(network) => network.size(),
            Self::None => 0,
        }
    }

    /// Learned weights are whole numbers of parts, so many to one. A table's weights add up, and most should
    /// fit into one letter of the file. A network's are multiplied.
    pub fn parts(&self) -> f32 {
        if matches!(self, Self::Tuples(_)) { 256.0 } else { network::PARTS }
    }
}

fn refuse_large(layout: &Layout, tables: &[Table], weights_of_entry: usize) -> Result<(), String> {
    let tuples = tables.iter().map(Vec::len).sum::<usize>() * layout.symmetries.len();
    let entries: usize = tables.iter().map(|table| table_size(table, layout)).sum();
    let fits = tuples <= MOST_TUPLES && entries <= MOST_WEIGHTS / weights_of_entry;
    if fits { Ok(()) } else { Err(TOO_LARGE.into()) }
}

/// Weights that begin at a cache line, so that no row of a network lies in more lines than it must.
pub(super) struct Weights<T> {
    padded: Vec<T>,
    first: usize,
}

impl<T: Copy + Default> Weights<T> {
    pub fn zeros(count: usize) -> Self {
        let mut padded = vec![T::default(); count + 32];
        let first = padded.as_ptr().align_offset(64).min(32);
        padded.truncate(first + count);
        Self { padded, first }
    }
}

impl<T> Deref for Weights<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.padded[self.first..]
    }
}

impl<T> DerefMut for Weights<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.padded[self.first..]
    }
}
