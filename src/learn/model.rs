//! The kinds of model, and the choice among them.

use std::fmt;

use super::board::Layout;
use super::network::Network;
use super::shapes;
use super::tuples::{Table, Tuples};

/// What turns a board into a value. Each model also adds up the game's weighted
/// [features](Layout::features).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Model {
    /// Tables of the patterns on a grid's lines and windows. It is chosen for a grid of up to 6 kinds.
    Tuples,
    /// A small neural network. It is chosen for other cells.
    Network,
    /// The features alone. It is chosen where there are no cells.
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

/// No model has more weights than this, which is 64 MiB for each thread that trains.
const MOST_WEIGHTS: usize = 1 << 24;
/// The most tuples, with their images. Their rows then take at most about 100 MB.
const MOST_TUPLES: usize = 8192;
const TOO_LARGE: &str =
    "the model would be too large: use fewer cells, kinds, phases or symmetries";

/// The part of a model that looks at the cells.
#[derive(Clone, Debug)]
pub(super) enum Body {
    Tuples(Tuples),
    Network(Network),
    None,
}

impl Body {
    /// The body of the `asked` model, or the one that suits the layout.
    pub fn choose(layout: &Layout, asked: Option<Model>) -> Result<Self, String> {
        let tuples = || {
            let lacking = "tuples need a grid of up to 6 kinds: see `Layout::grid`";
            Self::tuples(layout, shapes::tables(layout).ok_or(lacking)?)
        };
        let network = || Self::network(layout, Network::default_units(layout));
        match asked {
            Some(Model::Linear) if layout.features.is_empty() => {
                Err("a linear model needs features: see `Layout::features`".into())
            }
            Some(Model::Network) if layout.cells == 0 => {
                Err("a network needs cells: see `Layout::cells`".into())
            }
            Some(Model::Linear) => Ok(Self::None),
            Some(Model::Tuples) => tuples(),
            Some(Model::Network) => network(),
            None if layout.cells == 0 => Ok(Self::None),
            None => tuples().or_else(|_| network()),
        }
    }

    pub fn tuples(layout: &Layout, tables: Vec<Table>) -> Result<Self, String> {
        let count = tables.iter().map(Vec::len).sum::<usize>() * layout.symmetries.len();
        let entries = tables.iter().map(|table| layout.kinds.pow(table[0].len() as u32));
        if layout.kinds > 6
            || count > MOST_TUPLES
            || entries.sum::<usize>() > MOST_WEIGHTS / layout.phases
        {
            return Err(TOO_LARGE.into());
        }
        Ok(Self::Tuples(Tuples::new(layout, tables)))
    }

    pub fn network(layout: &Layout, units: usize) -> Result<Self, String> {
        let network = Network::new(layout, units);
        if network.size() > MOST_WEIGHTS / layout.symmetries.len() {
            return Err(TOO_LARGE.into());
        }
        Ok(Self::Network(network))
    }

    pub fn model(&self) -> Model {
        match self {
            Self::Tuples(_) => Model::Tuples,
            Self::Network(_) => Model::Network,
            Self::None => Model::Linear,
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

    /// Learnt weights are whole numbers of parts, so many to one. A table's weights
    /// add up, and most should fit into one letter of the file. A network's are multiplied.
    pub fn parts(&self) -> f32 {
        if matches!(self, Self::Tuples(_)) { 256.0 } else { 512.0 }
    }
}
