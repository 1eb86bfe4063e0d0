//! The field of one comparison: its contenders and limits, fully decided.

use super::contenders::{Contender, ContenderArgs, Usual, limit_number};
use super::sweep::{Change, Point};
use crate::cli::defaults::Defaults;
use crate::cli::engines::Search;
use crate::cli::failure::{Result, fail, refuse};
use crate::cli::flags::{LimitArgs, Method, Switches};
use crate::cli::interrupt;
use crate::cli::kernel::{BoxedEngine, Rules};
use crate::cli::numbers::plies;
use crate::cli::order::Order;
use crate::cli::recipe::Recipe;
use crate::cli::spec::{Setting, Spec};
use crate::cli::weights::WeightsFile;
use crate::lab::Comparison;
use crate::{Algorithm, Engine, Error, Limits, MAX_PLY, Position, Report, Score};

/// What to measure beside the cost.
#[derive(clap::Args)]
pub struct MeasureArgs {
    /// Split each cost into wasted work and proofs, and say why contenders differ
    #[arg(long)]
    explain: bool,
    /// Report how often the move found is truly best, by a search to DEPTH [default: to the end]
    #[arg(long, value_name = "DEPTH", value_parser = plies)]
    accuracy: Option<Option<u16>>,
    /// Do not measure the minimal tree, which is slow where the perfect orderer has to find it
    #[arg(long)]
    no_minimal: bool,
}

pub struct Field {
    pub contenders: Vec<(String, Recipe)>,
    pub limits: LimitArgs,
    /// The minimal tree comes from Knuth's formula, or from a search with the perfect orderer.
    pub uniform_width: Option<u32>,
    pub perfect: Option<Recipe>,
    pub explains: bool,
    /// The search that gives every move its true value, and its depth.
    pub judge: Option<(u16, Recipe)>,
}

impl Field {
    pub fn new<P: Rules, S: Score>(
        game: &Setting<'_, P, S>,
        point: &Point,
        args: &ContenderArgs,
        samples: bool,
        measures: &MeasureArgs,
    ) -> Result<Self> {
        let (abilities, defaults) = (&game.abilities, game.defaults("compare"));
        let limits = defaults.limits(abilities, &point.limits)?;
        let needs_no_parameter =
            &|name: &str| game.spec.orderers.build(&Order::of([name]), 0).is_ok();
        let usual = Usual { best: game.defaults("search").order, needs_no_parameter };
        let sweeps_table = point.change.as_ref().is_some_and(Change::sets_every_table);
        let mut listed = args.contenders(abilities, &usual, sweeps_table)?;
        point.change.iter().try_for_each(|change| apply(change, &mut listed))?;
        if !samples {
            game.refuse_idle_seed(listed.iter().filter_map(|it| it.method.order.as_ref()))?;
        }
        let mut contenders = alike(listed, &|place, method| {
            Recipe::new(abilities, method, &limits, &defaults, game.args.seed().wrapping_add(place))
        })?;
        if args.ablate {
            contenders = ablated(contenders)?;
        }
        for (_, recipe) in &mut contenders {
            let mut has_weights = false;
            let orderer = game.spec.orderers.build(&recipe.order, recipe.seed);
            orderer.map_err(Error::Setting)?.for_each_weight(&mut |_, _| has_weights = true);
            // Weights that all share are for those that have any.
            recipe.weights.take_if(|_| !has_weights);
            refuse(
                measures.explain && recipe.threads > 1,
                "--explain",
                "follows one thread, and cannot go with --threads",
            )?;
        }
        let is_idle = |file: &WeightsFile| {
            let mut used = contenders.iter().filter_map(|(_, recipe)| recipe.weights.as_ref());
            used.all(|used| used.path != file.path)
        };
        let has_idle = args.all_switches().filter_map(|it| it.weights.as_ref()).any(is_idle);
        refuse(has_idle, "--weights", "is for an orderer with weights, such as auto")?;
        let is_timed = limits.time.is_some();
        refuse(
            measures.explain && is_timed,
            "--explain",
            "slows a search, so limit it by --depth or --nodes and not by --time",
        )?;

        let other =
            contenders.iter().map(|(_, recipe)| recipe.search).find(|it| it.alpha_beta().is_none());
        if let Some(other) = other.filter(|_| measures.explain) {
            return fail(format_args!(
                "--explain knows the proofs of alpha-beta, and not those of {other}"
            ));
        }

        // With dice, no one order of the moves gives a smallest tree.
        let has_minimal = !measures.no_minimal && !abilities.has_chance;
        let uniform_width =
            abilities.tree.and_then(|tree| tree.uniform_width).filter(|_| has_minimal);
        let evaluator = contenders.first().map(|(_, recipe)| recipe.evaluator.clone());
        let yardstick = Method { evaluator, ..Method::default() };
        let perfect = Method { order: Some(Order::of(["perfect"])), ..yardstick.clone() };
        let perfect = (uniform_width.is_none() && has_minimal && !limits.limits_effort())
            .then(|| Recipe::new(abilities, &perfect, &limits, &Defaults::textbook(), 0));
        let judge = measures.accuracy.map(|depth| judge(game, yardstick, depth, &limits));
        let (perfect, judge) = (perfect.transpose()?, judge.transpose()?);
        Ok(Self { contenders, limits, uniform_width, perfect, explains: measures.explain, judge })
    }

    pub fn comparison<'a, P: Rules, S: Score>(
        &'a self,
        spec: &'a Spec<P, S>,
    ) -> Comparison<'a, P, S> {
        let entrant = move |recipe: &Recipe| {
            let shares_evaluator = recipe.evaluator == self.contenders[0].1.evaluator;
            spec.engine(recipe).map(|engine| Entrant { engine, shares_evaluator })
        };
        let mut comparison =
            Comparison::new(Limits::from(&self.limits).stop_on(interrupt::handle()));
        for (name, recipe) in &self.contenders {
            comparison = comparison.contender(name, move || entrant(recipe));
            if self.explains {
                comparison =
                    comparison.watched(Box::new(move |trial, position, limits, observer| {
                        let mut engine = spec.engine(recipe)?;
                        engine.clear();
                        engine.trial_start(trial);
                        engine.observe(position, limits, observer)
                    }));
            }
        }
        if let Some((depth, recipe)) = &self.judge {
            comparison = comparison.judged(*depth, move || entrant(recipe));
        }
        match (self.uniform_width, &self.perfect) {
            (Some(width), _) => comparison.uniform_baseline(width),
            (None, Some(recipe)) => comparison.searched_baseline(move || entrant(recipe)),
            (None, None) => comparison,
        }
    }
}

fn apply(change: &Change, listed: &mut [Contender]) -> Result<()> {
    let takers =
        listed.iter_mut().map(|it| change.apply(&it.name, &mut it.method)).filter(|&took| took);
    match (takers.count(), &change.contender) {
        (0, Some(name)) if listed.iter().all(|it| it.name != *name) => {
            let names: Vec<&str> = listed.iter().map(|it| it.name.as_str()).collect();
            fail(format_args!(
                "--sweep is for {name:?}, but the contenders are: {}",
                names.join(", ")
            ))
        }
        (0, _) => fail(
            "--sweep sets a parameter that has a flag of its own too, or that of an orderer which no contender has",
        ),
        _ => Ok(()),
    }
}

/// Decides each contender, so that none differs from the others in what no flag asked for.
fn alike(
    listed: Vec<Contender>,
    decide: &dyn Fn(u64, &Method) -> Result<Recipe>,
) -> Result<Vec<(String, Recipe)>> {
    let recipes = (0..).zip(&listed).map(|(place, it)| decide(place, &it.method));
    let recipes = recipes.collect::<Result<Vec<_>>>()?;
    // Minimax does not usually deepen, and an orderer may ask for it.
    let deepens =
        listed.iter().zip(&recipes).any(|(it, recipe)| it.is_crossed && recipe.settings.deepening);
    // MTD(f) and its kin keep leaves in the table unasked, which would pass for a gain of theirs.
    let is_unset =
        |recipe: &Recipe| recipe.table_bytes > 0 && recipe.settings.table_from_depth.is_none();
    let keeps_leaves =
        recipes.iter().any(|it| is_unset(it) && it.settings.first_table_depth() == 0);
    let level = |(place, (mut it, mut recipe)): (u64, (Contender, Recipe))| {
        if deepens && it.is_crossed && !recipe.settings.deepening {
            it.method.switches.deepening = true;
            recipe = decide(place, &it.method)?;
        }
        if keeps_leaves && is_unset(&recipe) {
            recipe.settings = recipe.settings.table_from_depth(0);
        }
        Ok((it.name, recipe))
    };
    (0..).zip(listed.into_iter().zip(recipes)).map(level).collect()
}

/// Each contender, followed by itself without each of its orderers. The table and deepening stay.
fn ablated(contenders: Vec<(String, Recipe)>) -> Result<Vec<(String, Recipe)>> {
    let (wholes, mut all) = (contenders.len(), Vec::new());
    for (name, whole) in contenders {
        all.push((name.clone(), whole.clone()));
        for left_out in (0..whole.order.0.len()).filter(|_| whole.order.0.len() > 1) {
            let mut recipe = whole.clone();
            let without = format!("without {}", recipe.order.0.remove(left_out).name);
            all.push((if wholes == 1 { without } else { format!("{name} {without}") }, recipe));
        }
    }
    refuse(
        all.len() == wholes,
        "--ablate",
        "needs a stack of orderers, such as --order table+killer+history",
    )?;
    limit_number(all.len()).map(|()| all)
}

/// An exact search of every move, to `depth` or to the end.
fn judge<P: Rules, S: Score>(
    game: &Setting<'_, P, S>,
    mut method: Method,
    depth: Option<u16>,
    limits: &LimitArgs,
) -> Result<(u16, Recipe)> {
    let is_limited = limits.depth.is_some() || limits.limits_effort();
    let because = "needs the depth that counts as the truth, such as --accuracy 10; 1000 means the end of the game";
    refuse(depth.is_none() && is_limited && game.tree.is_none(), "--accuracy", because)?;
    let limits = LimitArgs { depth, ..LimitArgs::default() };
    // A tree has no transpositions to repay a table.
    let defaults = match game.tree {
        Some(_) => Defaults::textbook(),
        None => Defaults {
            algorithm: Search::AlphaBeta(Algorithm::Pvs),
            switches: Switches::default(),
            ..game.defaults("search")
        },
    };
    let depth = game
        .tree
        .as_ref()
        .map_or(Ok(limits.clone()), |_| defaults.limits(&game.abilities, &limits))?
        .depth;
    method.switches.multi_pv = Some(usize::MAX);
    Ok((depth.unwrap_or(MAX_PLY), Recipe::new(&game.abilities, &method, &limits, &defaults, 0)?))
}

/// A contender's engine. Only with the first one's evaluator must it find the first one's values.
struct Entrant<P: Position, S: Score> {
    engine: BoxedEngine<P, S>,
    shares_evaluator: bool,
}

impl<P: Position, S: Score> Engine<P> for Entrant<P, S> {
    type Score = S;

    fn search(
        &mut self,
        position: &mut P,
        limits: &Limits,
    ) -> std::result::Result<Report<P::Move, S>, Error> {
        self.engine.search(position, limits)
    }

    fn clear(&mut self) {
        self.engine.clear();
    }

    fn trial_start(&mut self, trial: u64) {
        self.engine.trial_start(trial);
    }

    fn is_exact(&self) -> bool {
        self.shares_evaluator && self.engine.is_exact()
    }
}
