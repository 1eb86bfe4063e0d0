//! The flags that make a synthetic tree, and the reading of tree text.

use std::path::Path;

use clap::{Args, ValueEnum};

use crate::Score;
use crate::cli::args::numbers::whole;
use crate::cli::failure::{Result, fail, refuse};
use crate::cli::io::input::Input;
use crate::games::tree::{Distribution, Model, Scores, Synthetic, TextFormat, Tree};

#[derive(Clone, Copy, Debug, ValueEnum)]
enum DistributionName {
    Uniform,
    Normal,
    Exponential,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum ModelName {
    /// Each estimate is near the best of its children's
    Estimates,
    /// Independent leaves, almost never equal
    Independent,
    /// Strongly ordered: the first child is best at 70% of the nodes
    Ordered,
    /// Independent leaves that are won or lost
    #[value(alias = "p-game")]
    Pgame,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum ScoresName {
    Root,
    Mover,
}

#[derive(Args, Clone)]
pub struct SyntheticArgs {
    /// The kind of tree [default: estimates]
    #[arg(long, value_enum, ignore_case = true)]
    model: Option<ModelName>,
    /// Children of each node [default: 5]
    #[arg(long, value_name = "N", value_parser = whole::<u32>)]
    pub width: Option<u32>,
    /// The most by which siblings' estimates differ [default: 100]
    #[arg(long, value_name = "N", value_parser = whole::<u32>)]
    spread: Option<u32>,
    /// The most by which an estimate differs from the best of its children's [default: 25]
    #[arg(long, value_name = "N", value_parser = whole::<u32>)]
    error: Option<u32>,
    /// How differences are distributed [default: uniform]
    #[arg(long, value_enum, ignore_case = true)]
    distribution: Option<DistributionName>,
}

impl SyntheticArgs {
    pub const DEPTH: u16 = 7;

    pub fn width(&self) -> u32 {
        self.width.unwrap_or(5)
    }

    /// The model, and the spread, the error and the distribution if it uses them.
    fn noise(&self) -> (Model, Option<(u32, u32, Distribution)>) {
        let distribution = match self.distribution {
            None | Some(DistributionName::Uniform) => Distribution::Uniform,
            Some(DistributionName::Normal) => Distribution::Normal,
            Some(DistributionName::Exponential) => Distribution::Exponential,
        };
        let noise = Some((self.spread.unwrap_or(100), self.error.unwrap_or(25), distribution));
        match self.model {
            None | Some(ModelName::Estimates) => (Model::Estimates, noise),
            Some(ModelName::Ordered) => (Model::Ordered, noise),
            Some(ModelName::Independent) => (Model::Independent, None),
            Some(ModelName::Pgame) => (Model::PGame, None),
        }
    }

    pub fn recipe(&self, depth: Option<u16>, seed: u64) -> Result<Synthetic> {
        let (model, noise) = self.noise();
        let recipe = Synthetic::new()
            .model(model)
            .width(self.width())
            .depth(depth.unwrap_or(Self::DEPTH))
            .seed(seed);
        match noise {
            Some((spread, error, shape)) => {
                Ok(recipe.spread(spread).error(error).distribution(shape))
            }
            None => {
                self.refuse_noise("is only for the models estimates and ordered").map(|()| recipe)
            }
        }
    }

    pub fn description(&self) -> String {
        let (model, noise) = self.noise();
        let noise = noise
            .map(|(spread, error, shape)| format!(", spread {spread}, error {error}, {shape:?}"));
        format!("width {}, model {model:?}{}", self.width(), noise.unwrap_or_default())
            .to_lowercase()
    }

    /// For when there is no synthetic tree.
    pub fn refuse_all(&self) -> Result<()> {
        const BECAUSE: &str = "is only for synthetic trees";
        refuse(self.model.is_some(), "--model", BECAUSE)?;
        self.refuse_noise(BECAUSE)
    }

    fn refuse_noise(&self, because: &str) -> Result<()> {
        refuse(self.spread.is_some(), "--spread", because)?;
        refuse(self.error.is_some(), "--error", because)?;
        refuse(self.distribution.is_some(), "--distribution", because)
    }
}

#[derive(Args, Clone, Copy)]
pub struct TextArgs {
    /// The width of a flat list of leaves
    #[arg(long, value_name = "N", value_parser = whole::<u32>)]
    pub width: Option<u32>,
    /// Whose point of view the scores take [default: root]
    #[arg(long, value_enum, ignore_case = true)]
    pub scores: Option<ScoresName>,
}

impl TextArgs {
    pub fn format(self) -> TextFormat {
        let scores = match self.scores {
            None | Some(ScoresName::Root) => Scores::Root,
            Some(ScoresName::Mover) => Scores::Mover,
        };
        self.width.into_iter().fold(TextFormat::new().scores(scores), TextFormat::width)
    }
}

/// Tree text, and where it came from.
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn open(file: &Path) -> Result<Self> {
        let mut input = Input::open(file)?;
        Ok(Self { text: input.read_all()?, name: input.name })
    }

    pub fn read<S: Score>(&self, format: TextFormat) -> Result<Tree<S>> {
        format.read(&self.text).or_else(|error| fail(format_args!("{}, {error}", self.name)))
    }

    pub fn read_many<S: Score>(&self, format: TextFormat) -> Result<Vec<Tree<S>>> {
        format.read_many(&self.text).or_else(|error| fail(format_args!("{}, {error}", self.name)))
    }
}
