//! Helpers that several test modules share.

use plyward::games::connect4::{ConnectFour, Threats, ThreatsFirst};
use plyward::games::tree::{Estimates, Tree};
use plyward::order::*;
use plyward::table::WithTable;
use plyward::*;

/// It only turns a hang into a failure.
pub const PATIENCE: std::time::Duration = std::time::Duration::from_secs(60);

/// Runs `work`, which waits for another thread, and fails if that takes for ever.
pub fn with_deadline<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(work()).ok());
    receiver.recv_timeout(PATIENCE).expect("it panicked, or outlasted its deadline")
}

pub const ALGORITHMS: [Algorithm; 8] = [
    Algorithm::Minimax,
    Algorithm::AlphaBeta,
    Algorithm::Pvs,
    Algorithm::Lalphabeta,
    Algorithm::Mtdf,
    Algorithm::Sss,
    Algorithm::Dual,
    Algorithm::Bisection,
];

/// Those that take a table and always give an exact value.
pub const EXACT_ALGORITHMS: [Algorithm; 6] = [
    Algorithm::AlphaBeta,
    Algorithm::Pvs,
    Algorithm::Mtdf,
    Algorithm::Sss,
    Algorithm::Dual,
    Algorithm::Bisection,
];

pub const ORDERERS: usize = 16;

pub fn orderer<'a, P: IndexedMoves + 'a>(number: usize) -> Box<dyn MoveOrderer<P> + 'a> {
    match number {
        0 => Box::new(Unordered::new()),
        1 => Box::new(Random::new(7)),
        2 => Box::new(PvFirst::new()),
        3 => Box::new(TableMove::new()),
        4 => Box::new(Refutation::new()),
        5 => Box::new(Killers::new()),
        6 => Box::new(History::new()),
        7 => Box::new(Countermove::new()),
        8 => Box::new(Static::new()),
        9 => Box::new(Perfect::new()),
        10 => Box::new(Worst::new()),
        11 => Box::new(from_fn(|_: &P, mv| P::move_index(mv) % 10 * 7 % 10)),
        12 => Box::new(Auto::new()),
        13 => Box::new(Auto::indexed()),
        14 => Box::new((TableCutoff::new(), FromDepth::new(3, Static::new()))),
        _ => Box::new((
            PvFirst::new(),
            TableMove::new(),
            Killers::new(),
            Countermove::new(),
            History::new(),
        )),
    }
}

/// The one type of searcher that a game's tests share, as each further type is compiled anew.
pub type Boxed<'a, P, S> =
    Searcher<P, Box<dyn Evaluator<P, Score = S> + 'a>, Box<dyn MoveOrderer<P> + 'a>, WithTable>;

/// What `Searcher::new` gives, in that type.
pub fn searcher_of<'a, P: Keyed, E: Evaluator<P> + 'a>(evaluator: E) -> Boxed<'a, P, E::Score> {
    let (evaluator, orderer) = boxed(evaluator, Unordered::new());
    Searcher::new(evaluator).orderer(orderer).table(0).unwrap()
}

type Parts<'a, P, S> = (Box<dyn Evaluator<P, Score = S> + 'a>, Box<dyn MoveOrderer<P> + 'a>);

/// The parts of a further thread.
pub fn boxed<'a, P: Position, E: Evaluator<P> + 'a>(
    evaluator: E,
    orderer: impl MoveOrderer<P> + 'a,
) -> Parts<'a, P, E::Score> {
    (Box::new(evaluator), Box::new(orderer))
}

pub trait Ordered<'a, P: Position> {
    /// Replaces the orderer, and keeps the searcher's type.
    fn ordered(self, orderer: impl MoveOrderer<P> + 'a) -> Self;
}

impl<'a, P: Keyed, S: Score> Ordered<'a, P> for Boxed<'a, P, S> {
    fn ordered(mut self, orderer: impl MoveOrderer<P> + 'a) -> Self {
        *self.orderer_mut() = Box::new(orderer);
        self
    }
}

pub fn textbook() -> Settings {
    Settings::new().deepening(false)
}

pub fn depth(plies: u16) -> Limits {
    Limits::new().depth(plies)
}

pub fn tree(text: &str) -> Tree<i32> {
    text.parse().unwrap()
}

pub fn alphabeta(tree: &Tree<i32>) -> Report<u32, i32> {
    Searcher::new(Estimates::new())
        .settings(textbook())
        .search(&mut tree.root(), &Limits::new())
        .unwrap()
}

pub fn connect4_solver(table_bytes: usize) -> Boxed<'static, ConnectFour, i32> {
    let settings = textbook().algorithm(Algorithm::Bisection);
    searcher_of(Threats::new())
        .ordered(ThreatsFirst::new())
        .settings(settings)
        .table(table_bytes)
        .unwrap()
}

/// Plays a line, which must be legal. Returns the position reached.
pub fn after<P: Position + Clone>(start: &P, line: &[P::Move]) -> P {
    let mut position = start.clone();
    for mv in line {
        assert!(legal_moves(&position).contains(mv), "{mv:?} of {line:?} is illegal");
        position.make(mv);
    }
    position
}

/// A value at the end of a line, as the player to move at its start sees it.
pub fn seen_from<P: Position, S: Score>(
    start: &P,
    end: &P,
    plies: usize,
    value: Value<S>,
) -> Value<S> {
    let value = match value {
        Value::Win(more) => Value::Win(more + plies as u16),
        Value::Loss(more) => Value::Loss(more + plies as u16),
        score => score,
    };
    if start.turn() == end.turn() { value } else { -value }
}

/// The static value at the end of a line, as the player to move at its start sees it.
pub fn replay<P: Position + Clone, E: Evaluator<P>>(
    start: &P,
    evaluator: &mut E,
    line: &[P::Move],
) -> Value<E::Score> {
    let end = after(start, line);
    evaluator.set_root(&end);
    let value = match end.outcome() {
        Some(outcome) => evaluator.terminal(&end, outcome),
        None => Value::Score(evaluator.evaluate(&end)),
    };
    seen_from(start, &end, line.len(), value)
}
