//! The far side of the boundary in `any`: a game's own position, evaluator and engine, each dressed
//! as one of any game. This is compiled for every game, so it only passes things on.

use std::any::Any;
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use super::any::{
    AnyEngine, AnyEvaluator, AnyMove, AnyPosition, AnyReport, Rules, under_own_names,
};
use super::declaration::Declaration;
use crate::check::try_perft;
use crate::cli::formats::case::{Case, Read};
use crate::cli::formats::expected::Scale;
use crate::engine::forward_engine;
use crate::learn::{Layout, Learnable, Learned, Learner, Progress};
use crate::notation::WriteMove;
use crate::number::Number;
use crate::observe::{Arrival, Departure, Detail, Observer, Shortcut};
use crate::order::Feedback;
use crate::retrograde::{self, Endings, Retrograde};
use crate::setup::learning::Training;
use crate::setup::order::Order;
use crate::setup::parts::{BoxedEngine, Portable};
use crate::setup::{Config, Method};
use crate::{
    Bounds, Engine, Error, Evaluator, Horizon, Keyed, Limits, MoveList, Outcome, Player, Position,
    Repetitions, Report, Request, Score, StagedMoves, Value,
};

/// `S` is the score type of the game's evaluators.
struct Typed<P: Position, S: Score> {
    position: P,
    game: Arc<Declaration<P, S>>,
}

pub fn any_position<P: Portable, S: Score>(
    game: &Arc<Declaration<P, S>>,
    position: P,
) -> AnyPosition {
    Box::new(Typed { position, game: game.clone() })
}

fn typed<P: Portable, S: Score>(position: &AnyPosition) -> &P {
    let position: &dyn Any = &**position;
    &position.downcast_ref::<Typed<P, S>>().expect("a position stays with its game").position
}

fn typed_mut<P: Portable, S: Score>(position: &mut AnyPosition) -> &mut P {
    let position: &mut dyn Any = &mut **position;
    &mut position.downcast_mut::<Typed<P, S>>().expect("a position stays with its game").position
}

/// Adds to `out` the moves that `list` gives.
fn add_moves<M: Clone + Eq + Hash + Debug + 'static>(
    out: &mut MoveList<AnyMove>,
    write: WriteMove<M>,
    list: &mut dyn FnMut(&mut MoveList<M>),
) {
    let mut moves = MoveList::new();
    list(&mut moves);
    out.extend(AnyMove::list(&moves, write));
}

impl<P: Portable, S: Score> Typed<P, S> {
    fn any_case(&self, read: Read<P>) -> Read<AnyPosition> {
        read.map(|Case { position, about }| Case {
            position: any_position(&self.game, position),
            about,
        })
    }

    fn training(&self) -> &Training<P, S> {
        &self
            .game
            .parts
            .learning
            .as_ref()
            .expect("only a game that describes its board is asked")
            .training
    }

    fn write(&self) -> WriteMove<P::Move> {
        self.game.parts.move_names.write
    }
}

impl<P: Portable, S: Score> Rules for Typed<P, S> {
    fn duplicate(&self) -> AnyPosition {
        any_position(&self.game, self.position.clone())
    }
    fn with_option(&self, name: &str, value: &str) -> Result<AnyPosition, String> {
        Ok(any_position(&self.game, self.game.parts.with_option(&self.position, name, value)?))
    }
    fn for_solving(&self) -> Option<AnyPosition> {
        Some(any_position(&self.game, self.game.parts.for_solving?(self.position.clone())))
    }
    fn without_draw_rules(&self) -> AnyPosition {
        any_position(&self.game, (self.game.without_draw_rules)(self.position.clone()))
    }
    fn perft(&self, depth: u16) -> Result<u64, Error> {
        try_perft(&mut (self.game.without_draw_rules)(self.position.clone()), depth)
    }
    fn own_opening(&self, plies: usize, seed: u64) -> Option<Vec<AnyMove>> {
        Some(AnyMove::list(
            &self.game.parts.sampler.as_ref()?(&self.position, plies, seed),
            self.write(),
        ))
    }
    fn drawing(&self) -> Option<String> {
        Some(self.game.parts.draw?(&self.position))
    }
    fn label(&self) -> Option<String> {
        (self.game.label)(&self.position)
    }
    fn own_text(&self) -> Option<String> {
        Some(self.game.notation.write_position.as_ref()?(&self.position))
    }
    fn read_own_position(&self, text: &str) -> Option<Read<AnyPosition>> {
        Some(self.any_case(self.game.notation.read_position.as_ref()?(&self.position, text)))
    }
    fn read_own_line(&self, line: &str) -> Option<Read<AnyPosition>> {
        Some(self.any_case(self.game.notation.read_line.as_ref()?(&self.position, line)))
    }
    fn read_own_move(&self, text: &str) -> Option<AnyMove> {
        (self.game.parts.move_names.read)(&self.position, text)
            .map(|mv| AnyMove::of(&mv, self.write()))
    }
    fn joiner(&self) -> &'static str {
        (self.game.notation.joiner)(&self.position)
    }
    fn scale(&self) -> Option<Scale> {
        Some(self.game.notation.scale?(&self.position))
    }
    fn evaluator(&self, name: &str) -> AnyEvaluator {
        Box::new(TypedEvaluator(self.game.parts.evaluator(name).boxed(), self.write()))
    }
    fn engine(&self, config: &Config) -> Result<AnyEngine, Error> {
        let (parts, typed, write) = (&self.game.parts, typed_mut::<P, S>, self.write());
        Ok(match config.method {
            Method::MonteCarlo => {
                Box::new(ErasedEngine { engine: parts.monte_carlo(config)?, typed, write })
            }
            _ => Box::new(ErasedEngine { engine: parts.engine(config)?, typed, write }),
        })
    }
    fn learn(
        &self,
        learner: &Learner,
        evaluator: &str,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Learned, Error> {
        let own = self.game.parts.evaluator(evaluator);
        (self.training().learn)(learner, &self.position, &|| own.boxed(), report)
    }
    fn analyse(
        &self,
        analysis: &Retrograde,
        signature: u64,
        evaluator: &str,
        positions: &mut dyn Iterator<Item = &AnyPosition>,
        report: &mut dyn FnMut(retrograde::Progress),
    ) -> Result<Endings, Error> {
        let keys = self.game.parts.keys.expect("only a game with keys is analysed");
        let evaluator = &mut *self.game.parts.evaluator(evaluator).boxed();
        analysis.run(signature, keys, evaluator, &mut positions.map(typed::<P, S>).cloned(), report)
    }
    fn has_weights(&self, order: &Order) -> Result<bool, String> {
        self.game.parts.has_weights(order)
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
        add_moves(out, self.write(), &mut |moves| self.position.moves(moves));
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
        self.game.parts.keys.map_or(0, |keys| (keys.key)(&self.position))
    }
    fn canonical_key(&self) -> u64 {
        self.game.parts.keys.map_or(0, |keys| (keys.canonical)(&self.position))
    }
    fn key_after(&self, mv: &AnyMove) -> Option<u64> {
        (self.game.parts.keys?.after)(&self.position, mv.typed())
    }
}

impl<P: Portable, S: Score> StagedMoves for Typed<P, S> {
    fn encode(&self, mv: &AnyMove) -> Option<u16> {
        (self.game.parts.stages?.encode)(&self.position, mv.typed())
    }
    fn decode(&self, code: u16) -> Option<AnyMove> {
        (self.game.parts.stages?.decode)(&self.position, code)
            .map(|mv| AnyMove::of(&mv, self.write()))
    }
    fn outcome_given(&self, has_move: &mut dyn FnMut() -> bool) -> Option<Outcome> {
        (self.game.parts.stages?.outcome_given)(&self.position, has_move)
    }
}

impl<P: Portable, S: Score> Learnable for Typed<P, S> {
    fn layout(&self) -> Layout {
        (self.training().layout)(&self.position)
    }
    fn cells(&self, cells: &mut [u8]) {
        (self.training().cells)(&self.position, cells);
    }
    fn phase(&self) -> usize {
        self.game.parts.phase()(&self.position)
    }
    fn features(&self, features: &mut [f32]) {
        (self.training().features)(&self.position, features);
    }
}

struct TypedEvaluator<P: Position, S>(Box<dyn Evaluator<P, Score = S>>, WriteMove<P::Move>);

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
    fn bounds_within(&mut self, position: &AnyPosition, window: Bounds<Number>) -> Bounds<Number> {
        let window = window.converted_window();
        self.0.bounds_within(typed::<P, S>(position), window).converted(Number::of)
    }
    fn relevant_moves(&mut self, position: &AnyPosition, out: &mut MoveList<AnyMove>) {
        add_moves(out, self.1, &mut |moves| self.0.relevant_moves(typed::<P, S>(position), moves));
    }
    fn is_near_end(&mut self, position: &AnyPosition) -> bool {
        self.0.is_near_end(typed::<P, S>(position))
    }
    fn horizon(&mut self, position: &AnyPosition) -> Horizon {
        self.0.horizon(typed::<P, S>(position))
    }
    fn noisy_moves(&mut self, position: &AnyPosition, out: &mut MoveList<AnyMove>) {
        add_moves(out, self.1, &mut |moves| self.0.noisy_moves(typed::<P, S>(position), moves));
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
    engine: BoxedEngine<P, T>,
    typed: fn(&mut AnyPosition) -> &mut P,
    write: WriteMove<P::Move>,
}

impl<P: Portable, T: Score> Engine<AnyPosition> for ErasedEngine<P, T> {
    type Score = Number;

    forward_engine!(AnyPosition, engine);

    fn run(
        &mut self,
        position: &mut AnyPosition,
        limits: &Limits,
        Request { goal, progress, observer }: Request<'_, AnyPosition, Number>,
    ) -> Result<AnyReport, Error> {
        let Self { ref mut engine, typed, write } = *self;
        let erased = move |report: &Report<P::Move, T>| any_report(report, write);
        let mut progress = progress.map(|show| move |so_far: &Report<_, _>| show(&erased(so_far)));
        let mut relay =
            observer.map(|observer| Relay { observer, copy: position.clone(), typed, write });
        under_own_names(position, limits, &mut |position, limits| {
            let progress = progress.as_mut().map(|show| show as _);
            let request =
                Request { goal, progress, observer: relay.as_mut().map(|relay| relay as _) };
            engine.run(typed(position), limits, request).map(|report| erased(&report))
        })
    }

    fn clear(&mut self) {
        self.engine.clear();
    }
}

pub fn any_report<M: Clone + Eq + Hash + Debug + 'static, S: Score>(
    report: &Report<M, S>,
    write: WriteMove<M>,
) -> AnyReport {
    report.converted(&|moves| AnyMove::list(moves, write), &|score| Some(Number::of(score)))
}

/// Shows a game's own search to an observer of any game, on a copy of each position.
struct Relay<'a, 'o, P: Position> {
    observer: &'a mut (dyn Observer<AnyPosition, Number> + 'o),
    copy: AnyPosition,
    write: WriteMove<P::Move>,
    typed: fn(&mut AnyPosition) -> &mut P,
}

impl<P: Portable> Relay<'_, '_, P> {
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
        let mv = mv.map(|mv| AnyMove::of(mv, self.write));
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
        let moves = &AnyMove::list(moves, self.write);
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
