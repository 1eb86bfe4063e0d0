//! The files that search flags name. Each is read as its flag is parsed.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use super::order::Order;
use crate::Error;
use crate::cli::io::input::Input;
use crate::cli::io::results::row::fingerprint;
use crate::learn::Learned;
use crate::order::Weights;
use crate::retrograde::Endings;

fn parsed<T: std::str::FromStr<Err = Error>>(path: &str) -> Result<T, String> {
    let text = Input::open(Path::new(path)).and_then(|mut input| input.read_all());
    text.map_err(|error| error.to_string())?.parse().map_err(|error: Error| error.to_string())
}

/// What `--weights` takes: a file that `tune` wrote.
#[derive(Clone, PartialEq)]
pub struct WeightsFile {
    pub path: PathBuf,
    pub weights: Weights,
}

impl WeightsFile {
    pub fn read(path: &str) -> Result<Self, String> {
        Ok(Self { path: path.into(), weights: parsed(path)? })
    }

    pub fn misfit(&self, order: &Order, error: &Error) -> Error {
        Error::Setting(format!("--weights {} with --order {order}: {error}", self.path.display()))
    }
}

/// What `--learned` takes: a file that `learn` wrote.
#[derive(Clone)]
pub struct LearnedFile {
    pub path: PathBuf,
    pub learned: Learned,
}

impl LearnedFile {
    pub fn read(path: &str) -> Result<Self, String> {
        Ok(Self { path: path.into(), learned: parsed(path)? })
    }

    /// Tells it from every other evaluator, however its text was saved.
    pub fn fingerprint(&self) -> u64 {
        fingerprint(&self.learned)
    }
}

impl PartialEq for LearnedFile {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

/// What `--endings` takes: a file that `solve --save` wrote.
#[derive(Clone)]
pub struct EndingsFile {
    pub path: PathBuf,
    pub endings: Endings,
}

impl EndingsFile {
    pub fn read(path: &str) -> Result<Self, String> {
        let endings = File::open(path).and_then(|file| Endings::read(BufReader::new(file)));
        Ok(Self { path: path.into(), endings: endings.map_err(|error| error.to_string())? })
    }
}

impl PartialEq for EndingsFile {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}
