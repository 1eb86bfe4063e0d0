//! The text that a comparison or a match is known by. Result files hold its hash, and `--resume`
//! and `merge` refuse a file with another.
//!
//! Every word here is part of the file format, and `tests/golden/identities.txt` pins them. A new
//! setting adds its words only where it is not at its default, so that older files keep their hash.

use crate::cli::commands::compare::lineup::Lineup;
use crate::cli::commands::compare::sweep::Sweep;
use crate::cli::commands::matches::{self, Entrant, Player};
use crate::cli::io::results::row::{Identity, fingerprint};
use crate::games::tree::{Distribution, Model, Parameters, Synthetic};
use crate::lab::Sprt;
use crate::order::Weights;
use crate::setup::order::{Member, Order};
use crate::setup::{Config, Method, Playouts, Stored};
use crate::{Algorithm, ChancePruning, GameClock, Limits, Settings};

/// `positions` is the meaning of the game and its positions.
pub fn of_comparison(positions: &str, lineup: &Lineup, swept: Option<&Sweep>) -> Identity {
    let Lineup { contenders, limits, uniform_width, perfect, explains, judge } = lineup;
    let contenders = list(contenders, |(name, method)| format!("({name:?}, {})", config(method)));
    let judge =
        optional(judge.as_ref(), |(depth, method)| format!("({depth}, {})", config(method)));
    Identity::of(format_args!(
        "{positions} Field {{ contenders: {contenders}, limits: {}, \
         uniform_width: {uniform_width:?}, perfect: {}, explains: {explains}, judge: {judge} }} {}",
        limit_args(limits),
        optional(perfect.as_ref(), config),
        optional(swept, sweep),
    ))
}

/// `openings` is the meaning of the game and its positions.
pub fn of_match(openings: &str, seed: u64, entrants: &[Entrant], args: &matches::Args) -> Identity {
    let (entrants, test) = (list(entrants, entrant), optional(args.test(), sprt));
    let mut text = format!("{openings} {seed} {entrants} {test} {}", args.max_plies);
    if args.shuffle {
        text += " shuffled";
    }
    Identity::of(text)
}

/// Tells one family of synthetic trees from every other.
pub fn of_synthetic(tree: Synthetic) -> u64 {
    let Parameters { model, width, depth, spread, error, seed, distribution } = tree.parameters();
    let model = match model {
        Model::Estimates => "Estimates",
        Model::Independent => "Independent",
        Model::Ordered => "Ordered",
        Model::PGame => "PGame",
    };
    let distribution = match distribution {
        Distribution::Uniform => "Uniform",
        Distribution::Normal => "Normal",
        Distribution::Exponential => "Exponential",
    };
    fingerprint(format_args!(
        "Synthetic(Parameters {{ model: {model}, width: {width}, depth: {depth}, \
         spread: {spread}, error: {error}, seed: {seed}, distribution: {distribution} }})"
    ))
}

fn optional<T>(item: Option<T>, text: impl Fn(T) -> String) -> String {
    item.map_or("None".into(), |item| format!("Some({})", text(item)))
}

fn list<T>(items: impl IntoIterator<Item = T>, text: impl Fn(T) -> String) -> String {
    format!("[{}]", items.into_iter().map(text).collect::<Vec<_>>().join(", "))
}

fn entrant(Entrant { name, player, limits }: &Entrant) -> String {
    let recipe = match player {
        Player::Own(method) => config(method),
        Player::Program(it) => format!("Program({:?}, {:?})", it.words, it.options),
    };
    format!(
        "Entrant {{ name: {name:?}, recipe: {recipe}, limits: {}, clock: {} }}",
        limit_args(limits),
        optional(limits.game_clock, game_clock)
    )
}

/// No flag sets the lag.
fn game_clock(GameClock { remaining, increment, moves_to_go, period, .. }: GameClock) -> String {
    format!(
        "GameClock {{ remaining: {remaining:?}, increment: {increment:?}, lag: 15ms, \
         moves_to_go: {moves_to_go}, period: {period:?} }}"
    )
}

fn sprt(Sprt { elo0, elo1, alpha, beta, is_normalized }: Sprt) -> String {
    let scale = if is_normalized { " normalized" } else { "" };
    format!("Sprt {{ elo0: {elo0:?}, elo1: {elo1:?}, alpha: {alpha:?}, beta: {beta:?} }}{scale}")
}

fn sweep(Sweep { contender, parameter, values }: &Sweep) -> String {
    format!("Sweep {{ contender: {contender:?}, parameter: {parameter:?}, values: {values:?} }}")
}

fn limit_args(Limits { depth, nodes, playouts, time, .. }: &Limits) -> String {
    format!(
        "LimitArgs {{ depth: {depth:?}, nodes: {nodes:?}, playouts: {playouts:?}, time: {time:?} }}"
    )
}

fn config(config: &Config) -> String {
    let Config {
        utilities, evaluator, table_bytes, null_move, staged, threads, seed, level, ..
    } = config;
    let learned =
        config.learned.as_ref().map(|file| format!(" learned {}", fingerprint(&file.content)));
    let endings =
        config.endings.as_ref().map(|it| format!(" endings {}", it.content.fingerprint()));
    format!(
        "Recipe {{ search: {}, utilities: {utilities:?}, evaluator: {evaluator:?}, order: {}, \
         weights: {}, table_bytes: {table_bytes}, settings: {}, policy: {}, \
         null_move: {null_move}, staged: {staged}, threads: {threads}, seed: {seed}, \
         level: {level:?}, playouts: {} }}{}{}{}",
        search(config.method),
        order(&config.order),
        optional(config.weights.as_ref(), weights),
        settings(&config.settings),
        order(&config.policy),
        optional(config.playouts, playouts),
        learned.unwrap_or_default(),
        endings.unwrap_or_default(),
        if config.solving.is_some() { " solving" } else { "" },
    )
}

fn search(search: Method) -> String {
    match search {
        Method::AlphaBeta(member) => format!("AlphaBeta({})", algorithm(member)),
        Method::Expectimax(ChancePruning::None) => "Expectimax(None)".into(),
        Method::Expectimax(ChancePruning::Star1) => "Expectimax(Star1)".into(),
        Method::Expectimax(ChancePruning::Star2) => "Expectimax(Star2)".into(),
        Method::MonteCarlo => "MonteCarlo".into(),
        Method::Retrograde => "Retrograde".into(),
    }
}

fn algorithm(algorithm: Algorithm) -> &'static str {
    match algorithm {
        Algorithm::Minimax => "Minimax",
        Algorithm::AlphaBeta => "AlphaBeta",
        Algorithm::Pvs => "Pvs",
        Algorithm::Lalphabeta => "Lalphabeta",
        Algorithm::Mtdf => "Mtdf",
        Algorithm::Sss => "Sss",
        Algorithm::Dual => "Dual",
        Algorithm::Bisection => "Bisection",
    }
}

fn order(Order(members): &Order) -> String {
    let member = |Member { name, parameter }: &Member| {
        format!("Member {{ name: {name:?}, parameter: {parameter:?} }}")
    };
    format!("Order({})", list(members, member))
}

/// The weights themselves, and not where they are kept.
fn weights(file: &Stored<Weights>) -> String {
    format!("Weights({:?})", file.content.iter().collect::<Vec<_>>())
}

fn settings(settings: &Settings) -> String {
    let Settings {
        algorithm: member,
        deepening,
        may_skip_depths: _, // Only a solve does, and it writes no result file.
        depth_step,
        is_step_a_default: _,
        stop_when_proven,
        fail_hard,
        strict,
        window,
        aspiration,
        multi_pv,
        equal_depth_only,
        table_from_depth,
    } = settings;
    format!(
        "Settings {{ algorithm: {}, deepening: {deepening}, depth_step: {depth_step}, \
         stop_when_proven: {stop_when_proven}, fail_hard: {fail_hard}, strict: {strict}, \
         window: {window:?}, aspiration: {aspiration:?}, multi_pv: {multi_pv}, \
         equal_depth_only: {equal_depth_only}, table_from_depth: {table_from_depth:?} }}",
        algorithm(*member)
    )
}

fn playouts(Playouts { use_evaluator, exploration, plies }: Playouts) -> String {
    format!(
        "Playouts {{ use_evaluator: {use_evaluator}, exploration: {exploration:?}, \
         plies: {plies:?} }}"
    )
}
