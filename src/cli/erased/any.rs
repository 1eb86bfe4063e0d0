//! The one boundary between a game and the commands: positions, moves and engines without their types.
//!
//! Erased positions implement the library's own traits. So the laboratory, the checks, traces and `play`
//! take them as they would any game, and are compiled once, here. A program compiles only what lies behind
//! the boundary, in `typed`: its searches, which make no virtual call into the rules.

use std::any::Any;
use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use crate::cli::formats::case::Read;
use crate::cli::formats::expected::Scale;
use crate::learn::{Layout, Learnable, Learned, Learner, Progress};
use crate::notation::WriteMove;
use crate::number::Number;
use crate::retrograde::{self, Endings, Retrograde};
use crate::setup::Config;
use crate::setup::order::Order;
use crate::{
    Engine, Error, Evaluator, Keyed, Limits, MoveList, Outcome, Player, Position, Repetitions,
    Report, StagedMoves, legal_moves,
};

pub type AnyPosition = Box<dyn Rules>;
pub type AnyEvaluator = Box<dyn Evaluator<AnyPosition, Score = Number>>;
pub type AnyEngine = Box<dyn Engine<AnyPosition, Score = Number> + Send>;
pub type AnyReport = Report<AnyMove, Number>;

/// A position, with all that its program has said of its game. Where the game has no keys, no
/// stages or no description of its board, those methods are not to be asked.
pub(crate) trait Rules:
    Position<Move = AnyMove, Undo = Box<dyn Any>> + Keyed + StagedMoves + Learnable + Any + Send + Sync
{
    fn duplicate(&self) -> AnyPosition;

    /// This start, changed by the game's option of this name.
    fn with_option(&self, name: &str, value: &str) -> Result<AnyPosition, String>;

    /// This position with the knowledge for solving, if the game has any.
    fn for_solving(&self) -> Option<AnyPosition>;

    fn without_draw_rules(&self) -> AnyPosition;

    fn perft(&self, depth: u16) -> Result<u64, Error>;

    /// The moves of an opening, if the game chooses its own.
    fn own_opening(&self, plies: usize, seed: u64) -> Option<Vec<AnyMove>>;

    fn drawing(&self) -> Option<String>;

    /// What the text of a tree calls this node.
    fn label(&self) -> Option<String>;

    // The game's own notation, where it has one: see `Notation`.
    fn own_text(&self) -> Option<String>;
    fn read_own_position(&self, text: &str) -> Option<Read<AnyPosition>>;
    fn read_own_line(&self, line: &str) -> Option<Read<AnyPosition>>;
    fn read_own_move(&self, text: &str) -> Option<AnyMove>;
    fn joiner(&self) -> &'static str;
    fn scale(&self) -> Option<Scale>;

    /// The evaluator of this name, which must be one of the game's.
    fn evaluator(&self, name: &str) -> AnyEvaluator;

    /// An engine for the positions of this game. It plays at full strength, whatever the level.
    fn engine(&self, config: &Config) -> Result<AnyEngine, Error>;

    /// Learns from games that begin here, with the evaluator of this name as the game's own.
    fn learn(
        &self,
        learner: &Learner,
        evaluator: &str,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Learned, Error>;

    /// Solves these positions of this game, which has keys, with the endings of the evaluator of this name.
    fn analyse(
        &self,
        analysis: &Retrograde,
        signature: u64,
        evaluator: &str,
        positions: &mut dyn Iterator<Item = &AnyPosition>,
        report: &mut dyn FnMut(retrograde::Progress),
    ) -> Result<Endings, Error>;

    /// Whether these orderers have weights, or why they cannot be made.
    fn has_weights(&self, order: &Order) -> Result<bool, String>;
}

/// One move of a list, which the moves of that list share.
#[derive(Clone)]
pub struct AnyMove {
    list: Rc<dyn Moves>,
    place: usize,
}

trait Moves: Any {
    fn write(&self, place: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result;
    fn unnamed(&self, place: usize) -> &dyn Debug;
    fn has_at(&self, place: usize, mv: &AnyMove) -> bool;
    fn hash_at(&self, place: usize, state: &mut dyn Hasher);
}

impl<M: Eq + Hash + Debug + 'static> Moves for (Vec<M>, WriteMove<M>) {
    fn write(&self, place: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.1(&self.0[place], f)
    }

    fn unnamed(&self, place: usize) -> &dyn Debug {
        &self.0[place]
    }

    fn has_at(&self, place: usize, mv: &AnyMove) -> bool {
        self.0[place] == *mv.typed()
    }

    fn hash_at(&self, place: usize, mut state: &mut dyn Hasher) {
        self.0[place].hash(&mut state);
    }
}

impl Hash for AnyMove {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.list.hash_at(self.place, state);
    }
}

impl AnyMove {
    /// `write` gives each move its name, which becomes its `Debug` text.
    #[inline(never)]
    pub fn list<M: Clone + Eq + Hash + Debug + 'static>(
        moves: &[M],
        write: WriteMove<M>,
    ) -> Vec<Self> {
        Self::each_of(moves.len(), Rc::new((moves.to_vec(), write)))
    }

    fn each_of(count: usize, list: Rc<dyn Moves>) -> Vec<Self> {
        (0..count).map(|place| Self { list: list.clone(), place }).collect()
    }

    pub fn of<M: Clone + Eq + Hash + Debug + 'static>(mv: &M, write: WriteMove<M>) -> Self {
        Self::list(std::slice::from_ref(mv), write).swap_remove(0)
    }

    pub fn typed<M: 'static>(&self) -> &M {
        let list: &dyn Any = &*self.list;
        &list.downcast_ref::<(Vec<M>, WriteMove<M>)>().expect("a move stays with its game").0
            [self.place]
    }

    /// The game's own move, by whose `Debug` text the library knows it.
    pub fn unnamed(&self) -> &dyn Debug {
        self.list.unnamed(self.place)
    }
}

/// Gives a move that the library knows by its `Debug` text its name, and returns that move.
pub fn rename(position: &AnyPosition, text: &mut String) -> Option<AnyMove> {
    let mv = legal_moves(position).into_iter().find(|mv| format!("{:?}", mv.unnamed()) == *text)?;
    *text = format!("{mv:?}");
    Some(mv)
}

/// Runs a `search` of the game's own moves, whose limits and errors know those by their `Debug` text.
pub fn under_own_names(
    position: &mut AnyPosition,
    limits: &Limits,
    search: &mut dyn FnMut(&mut AnyPosition, &Limits) -> Result<AnyReport, Error>,
) -> Result<AnyReport, Error> {
    let mut limits = limits.clone();
    if limits.restricts_root() {
        let allowed = limits.allowed_moves(position)?;
        limits = limits.root_moves(allowed.iter().map(AnyMove::unnamed));
    }
    search(position, &limits).map_err(|mut error| {
        let mut reached = position.clone();
        for text in error.path_mut().into_iter().flatten() {
            let Some(mv) = rename(&reached, text) else { break };
            reached.make(&mv);
        }
        error
    })
}

impl PartialEq for AnyMove {
    fn eq(&self, other: &Self) -> bool {
        self.list.has_at(self.place, other)
    }
}

impl Eq for AnyMove {}

impl Debug for AnyMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list.write(self.place, f)
    }
}

impl Clone for AnyPosition {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

impl Position for AnyPosition {
    type Move = AnyMove;
    type Undo = Box<dyn Any>;

    fn turn(&self) -> Player {
        (**self).turn()
    }
    fn outcome(&self) -> Option<Outcome> {
        (**self).outcome()
    }
    fn moves(&self, out: &mut MoveList<AnyMove>) {
        (**self).moves(out);
    }
    fn make(&mut self, mv: &AnyMove) -> Box<dyn Any> {
        (**self).make(mv)
    }
    fn unmake(&mut self, mv: &AnyMove, undo: Box<dyn Any>) {
        (**self).unmake(mv, undo);
    }
    fn is_chance(&self) -> bool {
        (**self).is_chance()
    }
    fn probability(&self, outcome: &AnyMove) -> f64 {
        (**self).probability(outcome)
    }
    fn can_win(&self, player: Player) -> bool {
        (**self).can_win(player)
    }
    fn repetitions(&self) -> Option<&Repetitions> {
        (**self).repetitions()
    }
    fn forget_past(&mut self) {
        (**self).forget_past();
    }
}

impl Keyed for AnyPosition {
    fn key(&self) -> u64 {
        (**self).key()
    }
    fn canonical_key(&self) -> u64 {
        (**self).canonical_key()
    }
    fn key_after(&self, mv: &AnyMove) -> Option<u64> {
        (**self).key_after(mv)
    }
}

impl StagedMoves for AnyPosition {
    fn encode(&self, mv: &AnyMove) -> Option<u16> {
        (**self).encode(mv)
    }
    fn decode(&self, code: u16) -> Option<AnyMove> {
        (**self).decode(code)
    }
    fn outcome_given(&self, has_move: &mut dyn FnMut() -> bool) -> Option<Outcome> {
        (**self).outcome_given(has_move)
    }
}

impl Learnable for AnyPosition {
    fn layout(&self) -> Layout {
        (**self).layout()
    }
    fn cells(&self, cells: &mut [u8]) {
        (**self).cells(cells);
    }
    fn phase(&self) -> usize {
        (**self).phase()
    }
    fn features(&self, features: &mut [f32]) {
        (**self).features(features);
    }
}
