//! The contenders of a match, each with its own way to search and its own limits.

use crate::cli::args::numbers::game_clock;
use crate::cli::commands::compare::contenders::Named;
use crate::cli::erased::variant::Variant;
use crate::cli::failure::{Result, refuse};
use crate::lab::roster::{limit_number, make_unique};
use crate::setup::{Config, Purpose};
use crate::{Error, GameClock, Limits, Options};

/// The flags that all contenders may share, and that each may have for itself.
#[derive(clap::Args, Clone)]
struct Flags {
    #[command(flatten)]
    limits: Limits,
    /// Each side's time for a game, such as 10+0.1 in seconds, 10s+100ms or 40/1m; it loses if that runs out
    #[arg(long, value_name = "[MOVES/]TIME[+INCREMENT]", value_parser = game_clock)]
    clock: Option<GameClock>,
    #[command(flatten)]
    search: Options,
}

impl Flags {
    /// Lays the flags over the `shared` ones. Limits are replaced as a whole.
    fn over(&self, shared: &Self) -> Self {
        let search = self.search.over(&shared.search);
        let has_limits = self.limits.is_given() || self.clock.is_some();
        Self { search, ..if has_limits { self } else { shared }.clone() }
    }
}

#[derive(clap::Args)]
pub struct EntrantArgs {
    /// A contender with search flags and limits of its own, such as 'deep: --depth 6'; give two or more
    #[arg(long, value_name = "NAME: FLAGS", allow_hyphen_values = true)]
    contender: Vec<Named<Flags>>,
    #[command(flatten)]
    shared: Flags,
}

/// A contender, fully decided.
pub struct Entrant {
    pub name: String,
    pub config: Config,
    pub limits: Limits,
}

impl EntrantArgs {
    pub fn all_flags(&self) -> Vec<Options> {
        let own = self.contender.iter().map(|own| &own.flags);
        own.chain([&self.shared]).map(|flags| flags.search.clone()).collect()
    }

    /// The depth that all share, which is also that of a synthetic tree.
    pub fn depth(&self) -> Option<u16> {
        self.shared.limits.depth
    }

    pub fn entrants(&self, game: &Variant<'_>) -> Result<Vec<Entrant>> {
        refuse(
            self.contender.len() < 2,
            "a match",
            "needs two or more contenders, such as --contender 'deep: --depth 4' --contender 'shallow: --depth 2'",
        )?;
        limit_number(self.contender.len())?;
        let decide = |place: u64, Named { name, flags }: &Named<Flags>| {
            let (Flags { limits, clock, search }, setup) = (flags.over(&self.shared), game.setup());
            let limits =
                setup.limits(Purpose::Play, &search, &Limits { game_clock: clock, ..limits })?;
            let seed = game.args.seed().wrapping_add(place);
            let config = setup.config(Purpose::Play, &search, Some(&limits), seed)?;
            game.note_blind_orderer(&search);
            Ok(Entrant { name: name.clone(), config, limits })
        };
        let mut entrants = Vec::new();
        for (place, contender) in (0..).zip(&self.contender) {
            entrants.push(decide(place, contender).map_err(Error::of_contender(&contender.name))?);
        }
        make_unique(entrants.iter_mut().map(|entrant| &mut entrant.name));
        Ok(entrants)
    }
}
