//! The positions of a comparison: seeded trees, seeded openings, or those of a file.

use crate::cli::args::numbers::{between, positive};
use crate::cli::erased::any::AnyMove;
use crate::cli::erased::notation;
use crate::cli::erased::variant::{AnyCase, Variant, opening_moves};
use crate::cli::failure::{Result, Status, fail, refuse};
use crate::cli::io::output::count;
use crate::cli::io::results::row::fingerprint;
use crate::cli::suite::reader::Suite;
use crate::setup::Purpose;
use crate::{Position, Repetitions};

const DEFAULT_TRIALS: u64 = 50;
/// So many sampled positions stand for all in a comparison's meaning, and show a changed sampler.
const SAMPLES_KNOWN_BY: u64 = 16;

#[derive(clap::Args)]
pub struct SampleArgs {
    /// The number of trees or random openings, or of searches of one tree. Each takes the next seed [default: 50]
    #[arg(long, value_name = "N", value_parser = positive)]
    pub trials: Option<u64>,
    /// The number of random moves that lead to each position [default: 4, unless the game sets its own]
    #[arg(long, value_name = "N", value_parser = between(0, 1000))]
    pub opening_plies: Option<u32>,
}

/// How a command names the position of a trial.
#[derive(Clone, Copy)]
pub enum Naming {
    /// By the position's text.
    Position,
    /// As the one tree was given. Its text may be too long to repeat.
    AsGiven,
    /// As one of the trees that were given.
    Picked,
}

pub struct Positions {
    pub trials: u64,
    /// The positions of a file, or the one from which openings start.
    listed: Vec<AnyCase>,
    /// The length of an opening, if the positions are sampled.
    plies: Option<usize>,
}

impl Positions {
    /// `openings` has the plies that each point of a sweep asks for.
    pub fn read(
        game: &Variant<'_>,
        trials: Option<u64>,
        openings: &[Option<u32>],
    ) -> Result<(Self, Status)> {
        let is_seeded = game.is_seeded();
        let has_openings = game.trees.is_none() && game.args.file.is_none();
        let is_given = game.trees.is_some() && (!is_seeded || game.args.position.is_some());
        let asks_for_openings = openings.iter().any(Option::is_some);
        refuse(
            asks_for_openings && !has_openings,
            "--opening-plies",
            "is not for trees or files of positions",
        )?;
        let (mut suite, mut listed) = (Suite::open(game)?, Vec::new());
        while trials.is_none_or(|most| (listed.len() as u64) < most)
            && let Some(case) = suite.next_case(game)?
        {
            if listed.try_reserve(1).is_err() {
                return fail("there is not enough memory for all the positions of this file");
            }
            listed.push(case);
        }
        let wants_samples = game.args.position.is_none() || trials.is_some() || asks_for_openings;
        let samples = (is_seeded || has_openings) && !is_given && wants_samples;
        let default_plies = game.setup().opening_plies(Purpose::Compare);
        let varies = is_seeded
            || openings.iter().any(|plies| plies.map_or(default_plies, |it| it as usize) > 0);
        let trials = match game.trees.as_ref().map_or(0, |tree| tree.several.len() as u64) {
            _ if samples => trials.unwrap_or(if varies { DEFAULT_TRIALS } else { 1 }),
            // One tree can be searched again and again, since times and random orderers vary.
            0 if is_given => trials.unwrap_or(1),
            0 => listed.len() as u64,
            trees => trials.map_or(trees, |most| most.min(trees)),
        };
        let mut positions = Self { trials, listed, plies: samples.then_some(default_plies) };
        positions.open_with(openings[0]);
        Ok((positions, suite.status()))
    }

    /// Sets the length of the openings, if one is asked for.
    pub fn open_with(&mut self, plies: Option<u32>) {
        self.plies = self.plies.map(|default| plies.map_or(default, |plies| plies as usize));
    }

    pub fn naming(&self, game: &Variant<'_>) -> Naming {
        match game.trees.as_ref().filter(|tree| tree.seeded.is_none()) {
            None => Naming::Position,
            Some(tree) if tree.several.is_empty() => Naming::AsGiven,
            Some(_) => Naming::Picked,
        }
    }

    /// What the positions are, in words.
    pub fn description(&self, game: &Variant<'_>) -> String {
        let (trials, seed) = (self.trials, game.args.seed());
        let seeds = match trials {
            0 | 1 => format!("with seed {seed}"),
            _ => format!("with seeds {seed} to {}", seed.wrapping_add(trials - 1)),
        };
        let first = self.listed.first().map_or("", |case| &case.about.text);
        let start = if game.args.position.is_some() { first } else { "the start" };
        match (self.plies, &game.args.file, self.naming(game)) {
            (Some(_), ..) if game.trees.is_some() => format!("{}, {seeds}", count(trials, "tree")),
            (Some(plies @ 1..), ..) => {
                format!(
                    "{} of {plies} random plies from {start}, {seeds}",
                    count(trials, "opening")
                )
            }
            (_, Some(file), Naming::AsGiven) => format!("the tree in {}", file.display()),
            (_, Some(file), _) => format!("{} from {}", count(trials, "position"), file.display()),
            (_, None, Naming::Picked) => count(trials, "tree"),
            (_, None, _) => format!("one position: {start}"),
        }
    }

    /// Reads the same texts as positions of a game whose options have changed.
    pub fn read_again(&mut self, game: &Variant<'_>) -> Result<()> {
        if game.trees.is_some() || (game.args.position.is_none() && game.args.file.is_none()) {
            self.listed = vec![game.start.clone()];
            return Ok(());
        }
        for listed in &mut self.listed {
            let text = &listed.about.text;
            *listed = notation::position(&game.start.position, text).or_else(|bad| {
                fail(format_args!("{text:?} is no position of {}: {}", game.meaning(), bad.reason))
            })?;
        }
        Ok(())
    }

    pub fn are_sampled(&self) -> bool {
        self.plies.is_some()
    }

    /// A hash of the pasts of the positions that were given, if any has one.
    pub fn pasts(&self) -> Option<u64> {
        let past =
            |case: &AnyCase| case.position.repetitions().map(Repetitions::key_with_whole_past);
        let add = |hash, case| fingerprint(format_args!("{hash} {}", past(case).unwrap_or(0)));
        self.listed.iter().any(AnyCase::has_past).then(|| self.listed.iter().fold(0, add))
    }

    /// The position that a random opening starts from, and its moves.
    pub fn line(&self, game: &Variant<'_>, trial: u64) -> Result<Option<(&AnyCase, Vec<AnyMove>)>> {
        let Some(plies) = self.plies.filter(|_| game.trees.is_none()) else { return Ok(None) };
        let from = &self.listed[0];
        Ok(Some((from, opening_moves(from, plies, game.args.seed().wrapping_add(trial))?)))
    }

    pub fn case(&self, game: &Variant<'_>, trial: u64) -> Result<AnyCase> {
        match (self.plies, &game.trees) {
            (Some(plies), _) => {
                game.sample(&self.listed[0], plies, game.args.seed().wrapping_add(trial))
            }
            // The tree's depth may have been swept.
            (None, Some(tree)) => {
                Ok(tree.several.get(trial as usize).unwrap_or(&game.start).clone())
            }
            (None, None) => Ok(self.listed[trial as usize].clone()),
        }
    }

    /// The game and its positions, whatever file they came from.
    pub fn meaning(&self, game: &Variant<'_>) -> Result<String> {
        let known = match self.plies {
            _ if game.trees.is_some() => 0,
            Some(_) => self.trials.min(SAMPLES_KNOWN_BY),
            None => self.trials,
        };
        let mut hash = 0;
        for trial in 0..known {
            let identity = notation::identity(&self.case(game, trial)?);
            hash = fingerprint(format_args!("{hash} {identity}"));
        }
        Ok(format!("{} {} {:?} {hash}", game.meaning(), self.trials, self.plies))
    }
}
