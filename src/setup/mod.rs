//! A game that is declared once, and the engines that are built from it.
//!
//! A [`Game`] holds a `Description`, which has no types, and its `Parts`, which do. [`Options`] ask for
//! a search, `Setup::config` lays them over the defaults and checks them, and `Parts::engine` builds
//! what it has decided.

mod config;
mod defaults;
mod description;
mod endgame;
mod engine;
pub(crate) mod flags;
mod game;
pub(crate) mod learning;
mod margins;
pub(crate) mod numbers;
mod options;
pub(crate) mod order;
pub(crate) mod orderers;
pub(crate) mod parts;
mod policies;
mod refusals;

pub(crate) use config::{Config, Playouts, QUICK_FIT, SMALL_TABLE_MIB, bytes};
pub(crate) use defaults::{Purpose, USUAL_NODES, textbook};
pub(crate) use description::{Description, GameOption, Setup, Start, TreeShape};
pub(crate) use engine::{InGame, at_level};
pub use game::Game;
pub use options::Options;
pub(crate) use options::{Method, Stored};
pub(crate) use refusals::refuse;
