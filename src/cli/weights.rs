//! What `--weights` takes: a file that `tune` wrote.

use std::path::{Path, PathBuf};

use crate::order::Weights;
use crate::text::input::Input;

#[derive(Clone, PartialEq)]
pub struct WeightsFile {
    pub path: PathBuf,
    pub weights: Weights,
}

impl WeightsFile {
    pub fn read(path: &str) -> Result<Self, String> {
        let text = Input::open(Path::new(path)).and_then(|mut input| input.read_all());
        let weights = text.map_err(|error| error.to_string())?.parse::<Weights>();
        Ok(Self { path: path.into(), weights: weights.map_err(|error| error.to_string())? })
    }
}
