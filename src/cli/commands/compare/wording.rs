//! A comparison in words: the facts that let its report stand alone, and the command for each search.

use super::lineup::Lineup;
use super::sweep::{Sweep, with_unit};
use crate::cli::args::quoted;
use crate::cli::commands::positions::Naming;
use crate::cli::erased::variant::Variant;
use crate::cli::io::results::row::{Entry, Identity, Row};
use crate::lab::Trial;
use crate::order::Random;
use crate::setup::orderers::own_seed;
use crate::setup::{Config, Stored};
use crate::{Limits, MAX_PLY};

/// One point of a comparison.
pub struct Wording<'a> {
    /// The words that start a search of the same game.
    pub search: &'a str,
    pub game: &'a Variant<'a>,
    pub lineup: &'a Lineup,
    pub naming: Naming,
}

fn with_flag(command: String, (name, value): &(&str, String)) -> String {
    match &**value {
        "" => format!("{command} --{name}"),
        _ if value.starts_with('-') && *name != "position" => {
            format!("{command} --{name}={}", quoted(value))
        }
        _ => format!("{command} --{name} {}", quoted(value)),
    }
}

/// Each limit's name and value. Without any, `search` would take its own.
fn limits(limits: &Limits) -> Vec<(&'static str, String)> {
    let depth = limits.depth.or((!limits.limits_effort()).then_some(MAX_PLY));
    let all = [
        depth.map(|plies| ("depth", plies.to_string())),
        limits.nodes.map(|nodes| ("nodes", nodes.to_string())),
        limits.time.map(|time| ("time", format!("{}s", time.as_secs_f64()))),
    ];
    all.into_iter().flatten().collect()
}

impl Wording<'_> {
    /// `positions` says what those are.
    pub fn facts(&self, positions: String, sweep: Option<&Sweep>) -> Vec<(String, String)> {
        let Lineup { contenders, limits: limited, judge, .. } = self.lineup;
        let limit = |(name, value): (&str, String)| match limited.depth {
            None if name == "depth" => "to the end of the game".into(),
            _ => format!("{name} {value}"),
        };
        let limits: Vec<String> = limits(limited).into_iter().map(limit).collect();
        let sweep = sweep.map(|sweep| {
            let values: Vec<String> =
                sweep.values.iter().map(|&value| with_unit(&sweep.parameter, value)).collect();
            format!(
                "{} = {}. The other lines here hold for the first value",
                sweep.name(),
                values.join(", ")
            )
        });
        let general = [
            ("Sweep", sweep),
            ("Game", Some(self.game.description())),
            ("Positions", Some(positions)),
            ("Limits", Some(limits.join(", "))),
            (
                "Best moves",
                judge.as_ref().map(|(depth, _)| format!("by a search to depth {depth}")),
            ),
            ("Version", Some(concat!("plyward ", env!("CARGO_PKG_VERSION")).into())),
        ];
        let general = general.into_iter().filter_map(|(name, value)| Some((name.into(), value?)));
        let contender = |(name, config): &(String, Config)| {
            let words = |(flag, value): (&str, String)| match (flag, &*value) {
                ("table", "0") => "no table".into(),
                ("table", size) => format!("table {size} MiB"),
                ("table-from-depth", "0") => "leaves kept in it".into(),
                _ => format!("{} {value}", flag.replace('-', " ")).trim_end().to_string(),
            };
            let seed = config.order.takes_seed().then(|| ("seed", config.seed.to_string()));
            let settings = config.flags(self.game).into_iter().chain(seed).map(words);
            (format!("Contender {name}"), settings.collect::<Vec<_>>().join(", "))
        };
        general.chain(contenders.iter().map(contender)).collect()
    }

    /// The rows of a trial on `position`, at the point with this place and swept value.
    pub fn rows(
        &self,
        point: usize,
        sweep_value: Option<f64>,
        position: String,
        trial: Trial,
        behaviour: &[Vec<Identity>],
    ) -> Vec<Entry> {
        let search = self.search(&position, trial.index);
        let runs = trial.runs.into_iter().zip(&self.lineup.contenders).enumerate();
        let rows = runs.map(|(contender, (mut run, (name, config)))| {
            let flags = in_trial(config, trial.index).flags(self.game);
            run.replay = Some(flags.iter().fold(search.clone(), with_flag));
            Entry::Run(Box::new(Row {
                point,
                sweep_value,
                trial: trial.index,
                contender,
                name: name.clone(),
                position: Some(position.clone()),
                uniform_width: self.lineup.uniform_width,
                minimal: None,
                run,
                behaviour: behaviour.get(contender).cloned().unwrap_or_default(),
            }))
        });
        rows.collect()
    }

    /// The part of a trial's commands that all contenders share.
    fn search(&self, position: &str, trial: u64) -> String {
        let given = match (&self.game.args.position, &self.game.args.file) {
            (Some(text), _) => ("position", text.clone()),
            (None, file) => {
                ("file", file.as_ref().map_or(String::new(), |it| it.display().to_string()))
            }
        };
        let place = match self.naming {
            Naming::Position if position.is_empty() => Vec::new(),
            Naming::Position => vec![("position", position.into())],
            Naming::AsGiven => vec![given],
            Naming::Picked => vec![given, ("pick", (trial + 1).to_string())],
        };
        let options = self.game.args.options.iter().map(|(name, value)| (&**name, value.clone()));
        let flags: Vec<_> = options.chain(place).chain(limits(&self.lineup.limits)).collect();
        flags.iter().fold(self.search.into(), with_flag)
    }
}

/// `config` with the seed that a random orderer has in this trial.
fn in_trial(config: &Config, trial: u64) -> Config {
    let mut own = config.clone();
    for member in own.order.0.iter_mut().filter(|member| member.name == "random") {
        let seed = own_seed(member.parameter.as_deref(), config.seed);
        let in_trial = seed.map(|seed| Random::seed_in_trial(seed, trial).to_string());
        member.parameter = in_trial.ok().or(member.parameter.take());
    }
    own
}

impl Config {
    /// The flags that make `search` search in this way, whatever the game's defaults, each by its
    /// name and value. A switch has an empty value.
    fn flags(&self, game: &Variant<'_>) -> Vec<(&'static str, String)> {
        let Self { order, table_bytes, settings, .. } = self;
        let order = if order.0.is_empty() { "none".into() } else { order.to_string() };
        let deepening = if settings.deepening { "deepening" } else { "no-deepening" };
        let switch = |is_on: bool| is_on.then(String::new);
        let above_one = |count: usize| (count > 1).then(|| count.to_string());
        let names_evaluator = match &self.learned {
            // Naming one would displace the embedded evaluator.
            Some(learned) if learned.file().is_none() => false,
            None if game.info.learned.is_some() => true,
            _ => game.info.evaluators.len() > 1,
        };
        let flags = [
            ("algorithm", Some(self.method.to_string())),
            ("order", Some(order)),
            ("weights", self.weights.as_ref().and_then(Stored::file)),
            ("table", Some((*table_bytes as f64 / f64::from(1 << 20)).to_string())),
            ("table-from-depth", settings.table_from_depth.map(|plies| plies.to_string())),
            ("deeper-hits", switch(*table_bytes > 0 && !settings.equal_depth_only)),
            (deepening, switch(game.setup().can_deepen())),
            ("depth-step", above_one(settings.depth_step.into())),
            ("aspiration", settings.aspiration.map(|width| width.to_string())),
            ("fail-hard", switch(settings.fail_hard)),
            ("policy", (!self.policy.0.is_empty()).then(|| self.policy.to_string())),
            ("null-move", switch(self.null_move)),
            ("staged", switch(self.staged)),
            ("multi-pv", above_one(settings.multi_pv)),
            ("threads", above_one(self.threads)),
            ("level", self.level.map(|level| level.to_string())),
            ("evaluator", names_evaluator.then(|| self.evaluator.clone())),
            ("learned", self.learned.as_ref().and_then(Stored::file)),
            ("endings", self.endings.as_ref().and_then(Stored::file)),
            ("no-endings", switch(self.endings.is_none() && game.info.endings.is_some())),
        ];
        flags.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}
