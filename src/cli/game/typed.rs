//! The far side of the boundary in `any`: a game's own position, evaluator and engine, each dressed
//! as one of any game. This is compiled for every game, so it only passes things on.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use super::any::{AnyEngine, AnyEvaluator, AnyMove, AnyPosition, AnyReport, FullEngine, Rules};
use super::learning::Learning;
use super::parts::{Parts, Portable, TypedEngine};
use crate::check::try_perft;
use crate::cli::config::Config;
use crate::cli::config::order::Order;
use crate::cli::io::suite::case::{Case, Read};
use crate::cli::io::suite::expected::Scale;
use crate::learn::{Layout, Learnable, Learned, Learner, Progress};
use crate::number::Number;
use crate::observe::{Arrival, Departure, Detail, Observer, Shortcut};
use crate::order::Feedback;
use crate::retrograde::{self, Endings, Retrograde};
use crate::search::{Goal, OnBounds};
use crate::{
    Bounds, Engine, Error, Evaluator, Horizon, IterationReport, Keyed, Limits, Line, MoveList,
    Outcome, Player, Position, Repetitions, Report, Score, StagedMoves, Value, Visits,
};

/// `S` is the score type of the game's evaluators.
struct Typed<P: Position, S: Score> {
    position: P,
    parts: Arc<Parts<P, S>>,
}

pub fn any_position<P: Portable, S: Score>(parts: &Arc<Parts<P, S>>, position: P) -> AnyPosition {
    Box::new(Typed { position, parts: parts.clone() })
}

pub fn typed<P: Portable, S: Score>(position: &AnyPosition) -> &P {
    let position: &dyn Any = &**position;
    &position.downcast_ref::<Typed<P, S>>().expect("a position stays with its game").position
}

fn typed_mut<P: Portable, S: Score>(position: &mut AnyPosition) -> &mut P {
    let position: &mut dyn Any = &mut **position;
    &mut position.downcast_mut::<Typed<P, S>>().expect("a position stays with its game").position
}

/// Adds to `out` the moves that `list` gives.
fn add_moves<M: Clone + Eq + Debug + 'static>(
    out: &mut MoveList<AnyMove>,
    list: &mut dyn FnMut(&mut MoveList<M>),
) {
    let mut moves = MoveList::new();
    list(&mut moves);
    out.extend(AnyMove::list(&moves));
}

impl<P: Portable, S: Score> Typed<P, S> {
    fn any_case(&self, read: Read<P>) -> Read<AnyPosition> {
        read.map(|Case { position, about }| Case {
            position: any_position(&self.parts, position),
            about,
        })
    }

    fn learning(&self) -> &Learning<P, S> {
        self.parts.learning.as_ref().expect("only a game that describes its board is asked")
    }
}

impl<P: Portable, S: Score> Rules for Typed<P, S> {
    fn duplicate(&self) -> AnyPosition {
        any_position(&self.parts, self.position.clone())
    }
    fn with_option(&self, name: &str, value: &str) -> Result<AnyPosition, String> {
        let mut position = self.position.clone();
        for (_, apply) in self.parts.options.iter().filter(|(known, _)| known == name) {
            position = apply(position, value).map_err(|error| error.to_string())?;
        }
        Ok(any_position(&self.parts, position))
    }
    fn for_solving(&self) -> Option<AnyPosition> {
        Some(any_position(&self.parts, self.parts.for_solving?(self.position.clone())))
    }
    fn perft(&self, depth: u16) -> Result<u64, Error> {
        try_perft(&mut (self.parts.for_perft)(self.position.clone()), depth)
    }
    fn own_opening(&self, plies: usize, seed: u64) -> Option<Vec<AnyMove>> {
        Some(AnyMove::list(&self.parts.sampler.as_ref()?(&self.position, plies, seed)))
    }
    fn drawing(&self) -> Option<String> {
        Some(self.parts.draw?(&self.position))
    }
    fn label(&self) -> Option<String> {
        (self.parts.label)(&self.position)
    }
    fn own_text(&self) -> Option<String> {
        Some(self.parts.notation.write_position.as_ref()?(&self.position))
    }
    fn read_own_position(&self, text: &str) -> Option<Read<AnyPosition>> {
        Some(self.any_case(self.parts.notation.read_position.as_ref()?(&self.position, text)))
    }
    fn read_own_line(&self, line: &str) -> Option<Read<AnyPosition>> {
        Some(self.any_case(self.parts.notation.read_line.as_ref()?(&self.position, line)))
    }
    fn read_own_move(&self, text: &str) -> Option<AnyMove> {
        (self.parts.notation.read_move)(&self.position, text).map(AnyMove::of)
    }
    fn joiner(&self) -> &'static str {
        (self.parts.notation.joiner)(&self.position)
    }
    fn scale(&self) -> Option<Scale> {
        Some(self.parts.notation.scale?(&self.position))
    }
    fn evaluator(&self, name: &str) -> AnyEvaluator {
        Box::new(TypedEvaluator(self.parts.evaluator(name).boxed()))
    }
    fn engine(&self, config: &Config) -> Result<AnyEngine, Error> {
        Ok(match self.parts.engine(config)? {
            TypedEngine::Searcher(engine) => any_engine::<P, S, S>(engine),
            TypedEngine::Averaging(engine) => any_engine::<P, S, f64>(engine),
        })
    }
    fn learn(
        &self,
        learner: &Learner,
        evaluator: &str,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Learned, Error> {
        (self.learning().learn)(learner, &self.position, self.parts.evaluator(evaluator), report)
    }
    fn analyse(
        &self,
        analysis: &Retrograde,
        signature: u64,
        evaluator: &str,
        positions: &mut dyn Iterator<Item = &AnyPosition>,
        report: &mut dyn FnMut(retrograde::Progress),
    ) -> Result<Endings, Error> {
        let keys = self.parts.keys.expect("only a game with keys is analysed");
        let evaluator = &mut *self.parts.evaluator(evaluator).boxed();
        analysis.run(signature, keys, evaluator, &mut positions.map(typed::<P, S>).cloned(), report)
    }
    fn has_weights(&self, order: &Order) -> Result<bool, String> {
        let mut has_weights = false;
        self.parts.orderers.build(order, 0)?.for_each_weight(&mut |_, _| has_weights = true);
        Ok(has_weights)
    }
}

impl<P: Portable, S: Score> Position for Typed<P, S> {
    type Move = AnyMove;
    type Undo = Box<dyn Any>;

    fn turn(&self) -> Player {
        self.position.turn()
    }
    fn outcome(&self) -> Option<Outcome> {
        self.position.outcome()
    }
    fn moves(&self, out: &mut MoveList<AnyMove>) {
        add_moves(out, &mut |moves| self.position.moves(moves));
    }
    fn make(&mut self, mv: &AnyMove) -> Box<dyn Any> {
        Box::new(self.position.make(mv.typed()))
    }
    fn unmake(&mut self, mv: &AnyMove, undo: Box<dyn Any>) {
        self.position.unmake(mv.typed(), *undo.downcast().expect("an undo stays with its game"));
    }
    fn is_chance(&self) -> bool {
        self.position.is_chance()
    }
    fn probability(&self, outcome: &AnyMove) -> f64 {
        self.position.probability(outcome.typed())
    }
    fn can_win(&self, player: Player) -> bool {
        self.position.can_win(player)
    }
    fn repetitions(&self) -> Option<&Repetitions> {
        self.position.repetitions()
    }
    fn forget_past(&mut self) {
        self.position.forget_past();
    }
}

impl<P: Portable, S: Score> Keyed for Typed<P, S> {
    fn key(&self) -> u64 {
        self.parts.keys.map_or(0, |keys| (keys.key)(&self.position))
    }
    fn canonical_key(&self) -> u64 {
        self.parts.keys.map_or(0, |keys| (keys.canonical)(&self.position))
    }
    fn key_after(&self, mv: &AnyMove) -> Option<u64> {
        (self.parts.keys?.after)(&self.position, mv.typed())
    }
}

impl<P: Portable, S: Score> StagedMoves for Typed<P, S> {
    fn encode(&self, mv: &AnyMove) -> Option<u16> {
        (self.parts.stages?.encode)(&self.position, mv.typed())
    }
    fn decode(&self, code: u16) -> Option<AnyMove> {
        (self.parts.stages?.decode)(&self.position, code).map(AnyMove::of)
    }
    fn outcome_given(&self, has_move: &mut dyn FnMut() -> bool) -> Option<Outcome> {
        (self.parts.stages?.outcome_given)(&self.position, has_move)
    }
}

impl<P: Portable, S: Score> Learnable for Typed<P, S> {
    fn layout(&self) -> Layout {
        (self.learning().layout)(&self.position)
    }
    fn cells(&self, cells: &mut [u8]) {
        (self.learning().cells)(&self.position, cells);
    }
    fn phase(&self) -> usize {
        self.parts.phase()(&self.position)
    }
    fn features(&self, features: &mut [f32]) {
        (self.learning().features)(&self.position, features);
    }
}

struct TypedEvaluator<P: Position, S>(Box<dyn Evaluator<P, Score = S>>);

impl<P: Portable, S: Score> Evaluator<AnyPosition> for TypedEvaluator<P, S> {
    type Score = Number;

    fn evaluate(&mut self, position: &AnyPosition) -> Number {
        Number::of(self.0.evaluate(typed::<P, S>(position)))
    }
    fn terminal(&mut self, position: &AnyPosition, outcome: Outcome) -> Value<Number> {
        self.0.terminal(typed::<P, S>(position), outcome).map(Number::of)
    }
    fn bounds(&mut self, position: &AnyPosition) -> Bounds<Number> {
        self.0.bounds(typed::<P, S>(position)).converted(Number::of)
    }
    fn relevant_moves(&mut self, position: &AnyPosition, out: &mut MoveList<AnyMove>) {
        add_moves(out, &mut |moves| self.0.relevant_moves(typed::<P, S>(position), moves));
    }
    fn is_near_end(&mut self, position: &AnyPosition) -> bool {
        self.0.is_near_end(typed::<P, S>(position))
    }
    fn horizon(&mut self, position: &AnyPosition) -> Horizon {
        self.0.horizon(typed::<P, S>(position))
    }
    fn noisy_moves(&mut self, position: &AnyPosition, out: &mut MoveList<AnyMove>) {
        add_moves(out, &mut |moves| self.0.noisy_moves(typed::<P, S>(position), moves));
    }
    fn set_root(&mut self, position: &AnyPosition) {
        self.0.set_root(typed::<P, S>(position));
    }
    fn push(&mut self, position: &AnyPosition, mv: &AnyMove) {
        self.0.push(typed::<P, S>(position), mv.typed());
    }
    fn pop(&mut self, position: &AnyPosition, mv: &AnyMove) {
        self.0.pop(typed::<P, S>(position), mv.typed());
    }
}

/// `T` is the score type of the engine's reports, which need not be that of the evaluators.
struct ErasedEngine<P: Position, T> {
    engine: Box<dyn FullEngine<P, T>>,
    typed: fn(&mut AnyPosition) -> &mut P,
}

fn any_engine<P: Portable, S: Score, T: Score>(engine: Box<dyn FullEngine<P, T>>) -> AnyEngine {
    Box::new(ErasedEngine { engine, typed: typed_mut::<P, S> })
}

impl<P: Portable, T: Score> Engine<AnyPosition> for ErasedEngine<P, T> {
    type Score = Number;

    fn search(&mut self, position: &mut AnyPosition, limits: &Limits) -> Result<AnyReport, Error> {
        self.run(position, limits, Goal::Search, None)
    }
    fn clear(&mut self) {
        self.engine.clear();
    }
    fn trial_start(&mut self, trial: u64) {
        self.engine.trial_start(trial);
    }
    fn for_each_weight(&mut self, visit: &mut dyn FnMut(&str, &mut f32)) {
        self.engine.for_each_weight(visit);
    }
    fn is_exact(&self) -> bool {
        self.engine.is_exact()
    }
    fn runs_on_one_thread(&self) -> bool {
        self.engine.runs_on_one_thread()
    }
}

impl<P: Portable, T: Score> FullEngine<AnyPosition, Number> for ErasedEngine<P, T> {
    fn run(
        &mut self,
        position: &mut AnyPosition,
        limits: &Limits,
        goal: Goal,
        observer: Option<&mut dyn Observer<AnyPosition, Number>>,
    ) -> Result<AnyReport, Error> {
        let typed = self.typed;
        let mut relay = observer.map(|observer| Relay { observer, copy: position.clone(), typed });
        let relay = relay.as_mut().map(|relay| relay as &mut dyn Observer<P, T>);
        self.engine.run(typed(position), limits, goal, relay).map(|report| any_report(&report))
    }

    fn solve(
        &mut self,
        position: &mut AnyPosition,
        limits: &Limits,
        goal: Goal,
        on_bounds: OnBounds<'_, Number>,
    ) -> Result<AnyReport, Error> {
        let show = &mut |lower, upper| on_bounds(any_value(lower), any_value(upper));
        self.engine.solve((self.typed)(position), limits, goal, show).map(|it| any_report(&it))
    }
}

fn any_value<S: Score>(value: Option<Value<S>>) -> Option<Value<Number>> {
    value.map(|value| value.map(Number::of))
}

pub fn any_report<M: Clone + Eq + Debug + 'static, S: Score>(report: &Report<M, S>) -> AnyReport {
    let lines = |lines: &[Line<M, S>]| {
        let mut any = Vec::new();
        for Line { value, bound, pv } in lines {
            any.push(Line { value: value.map(Number::of), bound: *bound, pv: AnyMove::list(pv) });
        }
        any
    };
    let mut any = Report::unsearched(report.best_move.clone().map(AnyMove::of), report.stop);
    [any.value, any.lower, any.upper] = [report.value, report.lower, report.upper].map(any_value);
    any.bound = report.bound;
    any.pv = AnyMove::list(&report.pv);
    any.depth = report.depth;
    any.proven = report.proven;
    any.lines = lines(&report.lines);
    for iteration @ &IterationReport { depth, branching, elapsed, .. } in &report.iterations {
        let stats = iteration.stats.clone();
        any.iterations.push(IterationReport {
            depth,
            lines: lines(&iteration.lines),
            stats,
            branching,
            elapsed,
        });
    }
    for &Visits { ref mv, count, mean } in &report.visits {
        any.visits.push(Visits { mv: AnyMove::of(mv.clone()), count, mean });
    }
    any.stats = report.stats.clone();
    any.elapsed = report.elapsed;
    any
}

/// Shows a game's own search to an observer of any game, on a copy of each position.
struct Relay<'a, 'o, P> {
    observer: &'a mut (dyn Observer<AnyPosition, Number> + 'o),
    copy: AnyPosition,
    typed: fn(&mut AnyPosition) -> &mut P,
}

impl<P: Clone> Relay<'_, '_, P> {
    #[inline(never)]
    fn follow(&mut self, position: &P) {
        (self.typed)(&mut self.copy).clone_from(position);
    }
}

impl<P: Portable, T: Score> Observer<P, T> for Relay<'_, '_, P> {
    fn enter(
        &mut self,
        position: &P,
        &Arrival { mv, depth, window, spent }: &Arrival<'_, P::Move, T>,
    ) {
        self.follow(position);
        let mv = mv.cloned().map(AnyMove::of);
        let window = window.converted(Number::of);
        self.observer.enter(&self.copy, &Arrival { mv: mv.as_ref(), depth, window, spent });
    }
    fn shortcut(&mut self, position: &P, shortcut: Shortcut) {
        self.follow(position);
        self.observer.shortcut(&self.copy, shortcut);
    }
    fn detail(&mut self, position: &P, Detail(fact): &Detail<T>) {
        self.follow(position);
        self.observer.detail(&self.copy, &Detail(fact.converted(Number::of)));
    }
    fn moves_done(
        &mut self,
        position: &P,
        &Feedback { moves, order, searched, best, bound }: &Feedback<'_, P::Move>,
    ) {
        self.follow(position);
        let moves = &AnyMove::list(moves);
        self.observer.moves_done(&self.copy, &Feedback { moves, order, searched, best, bound });
    }
    fn leave(
        &mut self,
        position: &P,
        &Departure { result, is_refused, window, spent }: &Departure<T>,
    ) {
        self.follow(position);
        let result = result.map(|rank| rank.converted(Number::of));
        let window = window.converted(Number::of);
        self.observer.leave(&self.copy, &Departure { result, is_refused, window, spent });
    }
}
