//! The contenders of a match, each with its own way to search and its own limits.

use std::str::FromStr;

use crate::cli::abilities::Abilities;
use crate::cli::commands::contenders::{limit_number, make_unique, named_flags};
use crate::cli::defaults::Defaults;
use crate::cli::failure::{Failure, Result, refuse};
use crate::cli::flags::{LimitArgs, Method, Switches};
use crate::cli::numbers::game_clock;
use crate::cli::recipe::Recipe;
use crate::{GameClock, Limits};

/// The flags that all contenders may share, and that each may have for itself.
#[derive(clap::Args, Clone)]
struct Flags {
    #[command(flatten)]
    limits: LimitArgs,
    /// Each side's time for a game, such as 10+0.1 in seconds, 10s+100ms or 40/1m; it loses if that runs out
    #[arg(long, value_name = "[MOVES/]TIME[+INCREMENT]", value_parser = game_clock)]
    clock: Option<GameClock>,
    #[command(flatten)]
    method: Method,
}

impl Flags {
    fn has_limits(&self) -> bool {
        self.limits.depth.is_some() || self.limits.limits_effort() || self.clock.is_some()
    }

    /// These flags, on top of `shared` ones. Limits are replaced as a whole.
    fn over(&self, shared: &Self) -> Self {
        let method = self.method.over(&shared.method);
        Self { method, ..if self.has_limits() { self } else { shared }.clone() }
    }
}

#[derive(Clone)]
struct Contender {
    name: String,
    flags: Flags,
}

impl FromStr for Contender {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        named_flags(text).map(|(name, flags)| Self { name, flags })
    }
}

#[derive(clap::Args)]
pub struct EntrantArgs {
    /// A contender with search flags and limits of its own, such as 'deep: --depth 6'; give two or more
    #[arg(long, value_name = "NAME: FLAGS", allow_hyphen_values = true)]
    contender: Vec<Contender>,
    #[command(flatten)]
    shared: Flags,
}

/// A contender, fully decided.
pub struct Entrant {
    pub name: String,
    pub recipe: Recipe,
    pub limits: LimitArgs,
    pub clock: Option<GameClock>,
}

impl Entrant {
    pub fn limits(&self) -> Limits {
        self.clock.into_iter().fold(Limits::from(&self.limits), Limits::game_clock)
    }
}

impl EntrantArgs {
    pub fn all_switches(&self) -> impl Iterator<Item = &Switches> {
        let own = self.contender.iter().map(|own| &own.flags);
        own.chain([&self.shared]).map(|flags| &flags.method.switches)
    }

    /// The depth that all share, which is also that of a synthetic tree.
    pub fn depth(&self) -> Option<u16> {
        self.shared.limits.depth
    }

    pub fn entrants(
        &self,
        game: &Abilities,
        defaults: &Defaults,
        seed: u64,
    ) -> Result<Vec<Entrant>> {
        refuse(
            self.contender.len() < 2,
            "a match",
            "needs two or more contenders, such as --contender 'deep: --depth 4' --contender 'shallow: --depth 2'",
        )?;
        limit_number(self.contender.len())?;
        let decide = |place: u64, Contender { name, flags }: &Contender| {
            let Flags { limits, clock, method } = flags.over(&self.shared);
            // A clock takes the place of the usual limits, and shapes the search as a time limit does.
            let time = limits.time.or(clock.map(|clock| clock.remaining()));
            let timed =
                defaults.limits_for(game, &method, &LimitArgs { time, ..limits.clone() })?;
            let recipe = Recipe::new(game, &method, &timed, defaults, seed.wrapping_add(place))?;
            let limits =
                if clock.is_some() { LimitArgs { time: limits.time, ..timed } } else { timed };
            Ok(Entrant { name: name.clone(), recipe, limits, clock })
        };
        let entrants = (0..).zip(&self.contender).map(|(place, contender)| {
            decide(place, contender).map_err(|failure| match failure {
                Failure::Message(why) => {
                    Failure::Message(format!("contender {}: {why}", contender.name))
                }
                other => other,
            })
        });
        let mut entrants = entrants.collect::<Result<Vec<_>>>()?;
        make_unique(entrants.iter_mut().map(|entrant| &mut entrant.name));
        Ok(entrants)
    }
}
