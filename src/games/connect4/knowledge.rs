//! What we know about playing Connect Four, all of it plugged in through the general hooks.
//!
//! A threat is an empty cell that would complete a four.

use super::ConnectFour;
use super::lines::Lines;
use super::zugzwang::{Ceiling, Zugzwang};
use crate::games::{stateless, tuned};
use crate::lanes::{Lanes, with_lanes};
#[cfg(feature = "learn")]
use crate::learn::{Layout, Learnable, put_bits};
use crate::order::{Auto, Candidates, Node};
use crate::{Bounds, Evaluator, MoveList, MoveOrderer, Value};

impl ConnectFour {
    /// How many threats the player to move would have after playing `column`, which must be legal.
    #[inline(always)]
    pub fn threats_after(&self, column: u8) -> u32 {
        self.threats_with(self.landing(column)).count_ones()
    }

    #[inline(always)]
    fn threats_with(&self, stone: u64) -> u64 {
        self.fours(self.own | stone) & (self.vacant() ^ stone)
    }

    /// The distance from the middle, in half columns.
    #[inline]
    fn off_centre(&self, column: u8) -> i32 {
        (2 * u32::from(column)).abs_diff(self.width() + 1) as i32
    }

    /// The playable cells after which the opponent cannot win at once.
    #[inline]
    fn safe_cells(&self) -> u64 {
        let threats = self.their_fours & self.vacant();
        let urgent = self.playable() & threats;
        let allowed = match urgent {
            0 => self.playable(),
            _ if urgent & (urgent - 1) == 0 => urgent,
            _ => 0,
        };
        allowed & !(threats >> 1)
    }
}

stateless!(
    /// Evaluates a board by threats and by stones near the centre. The evaluator also detects wins
    /// and losses within two plies at no cost, reports them as bounds, and leaves out moves that
    /// lose at once.
    Threats
);

impl Evaluator<ConnectFour> for Threats {
    type Score = i32;

    #[inline]
    fn evaluate(&mut self, board: &ConnectFour) -> i32 {
        let worth = |stones: u64, fours: u64| {
            let central =
                (stones & board.centre[0]).count_ones() + (stones & board.centre[1]).count_ones();
            (central + 4 * (fours & board.vacant()).count_ones()) as i32
        };
        worth(board.own, board.own_fours) - worth(board.own ^ board.occupied, board.their_fours)
    }

    #[inline(always)]
    fn bounds(&mut self, board: &ConnectFour) -> Bounds<i32> {
        let left = board.empty_cells() as u16;
        if board.playable() & board.own_fours != 0 {
            return Bounds::exactly(Value::Win(1)).ends_within(left);
        }
        if left > 1 && board.safe_cells() == 0 {
            return Bounds::exactly(Value::Loss(2)).ends_within(left);
        }
        let lower = if left >= 4 { Value::Loss(4) } else { Value::Score(0) };
        let up_to = |upper| Bounds::between(lower, upper).ends_within(left);
        match if board.is_for_solving { board.ceiling() } else { Ceiling::Win } {
            Ceiling::Win if left >= 3 => up_to(Value::Win(3)),
            Ceiling::Loss(plies) => up_to(Value::Loss(plies)),
            _ => up_to(Value::Score(0)),
        }
    }

    #[inline(always)]
    fn relevant_moves(&mut self, board: &ConnectFour, out: &mut MoveList<u8>) {
        let (winning, safe) = (board.playable() & board.own_fours, board.safe_cells());
        let cells = match (winning, safe) {
            (0, 0) => board.playable(),
            (0, _) => safe,
            _ => winning,
        };
        board.list_columns(cells, out);
    }

    #[inline]
    fn is_near_end(&mut self, board: &ConnectFour) -> bool {
        board.is_for_solving && board.empty_cells() <= FEW_CELLS
    }
}

/// With at most this many empty cells, the table and the orderer save no time.
const FEW_CELLS: u32 = 8;

stateless!(
    /// Tries first the moves that leave the most threats, above all two that cannot both be met.
    /// Playing just under one's own threat is penalised, and ties go to the centre.
    ThreatsFirst
);

/// What a move does to its player's threats.
struct Effect {
    threats: u32,
    /// Whether a threat must be met at once.
    forces: bool,
    /// Whether two threats cannot both be met.
    is_unstoppable: bool,
    /// Whether it lets the opponent fill a threat.
    spoils: bool,
}

impl Effect {
    #[inline(always)]
    fn of(board: &ConnectFour, column: u8) -> Self {
        let stone = board.landing(column);
        Self::leaving(board, stone, board.threats_with(stone))
    }

    #[inline(always)]
    fn leaving(board: &ConnectFour, stone: u64, threats: u64) -> Self {
        let forcing = threats & (board.playable() | stone << 1);
        Self {
            threats: threats.count_ones(),
            forces: forcing != 0,
            is_unstoppable: forcing & (forcing.wrapping_sub(1) | threats >> 1) != 0,
            spoils: board.own_fours & board.cells & stone << 1 != 0,
        }
    }
}

impl ThreatsFirst {
    /// The key by which the orderer ranks a legal move, to build on in an orderer of your own.
    #[inline(always)]
    pub fn priority(board: &ConnectFour, &column: &u8) -> i32 {
        let Effect { threats, forces, is_unstoppable, spoils } = Effect::of(board, column);
        16 * threats as i32 + 32 * i32::from(is_unstoppable) + 4 * i32::from(forces)
            - 8 * i32::from(spoils)
            - board.off_centre(column)
    }
}

impl MoveOrderer<ConnectFour> for ThreatsFirst {
    #[inline]
    #[expect(clippy::redundant_closure, reason = "only a closure can be forced inline")]
    fn order(&mut self, moves: &mut Candidates<'_, ConnectFour>) {
        // Just above the leaves, counting threats costs as much as trying the move.
        if moves.node().depth() == 1 {
            return moves.rank_by(|board, &column| -board.off_centre(column));
        }
        if moves.node().position().is_for_solving {
            return order_for_solving(moves);
        }
        moves.rank_by(
            #[inline(always)]
            |board, column| Self::priority(board, column),
        );
    }
}

/// From this depth on, it pays to look for a move after which zugzwang settles the node.
const DEPTH_FOR_ZUGZWANG: u16 = 14;

/// Also favours the moves that add to many lines, and those high up. The weights were fitted to the
/// nodes that it takes to solve random games.
#[inline(never)]
fn order_for_solving(moves: &mut Candidates<'_, ConnectFour>) {
    let node = moves.node();
    let enough = (node.depth() >= DEPTH_FOR_ZUGZWANG).then(|| ceiling_that_cuts_off(&node));
    let mut by_column = [0; 33];
    let (board, columns, priorities) = (node.position(), moves.iter(), &mut by_column);
    with_lanes!(board.processor, |lanes| {
        let (lines, vacant) = (Lines::of(board, lanes), board.vacant());
        let begun = lines.within(board.own | vacant) & lines.through(board.own);
        let under_theirs = board.up_to(board.their_fours & vacant);
        for &column in columns {
            let stone = board.landing(column);
            let threats = lines.fours(board.own | stone) & (vacant ^ stone);
            let effect = Effect::leaving(board, stone, threats);
            let cuts_off = match enough {
                Some(enough) => Zugzwang::after(board, lines, stone, threats).ceiling() <= enough,
                None => false,
            };
            let row = stone.trailing_zeros() - (u32::from(column) - 1) * (board.height() + 1);
            let merits = 1000 * u32::from(cuts_off)
                + 64 * u32::from(effect.is_unstoppable)
                + 4 * effect.threats
                + 16 * (threats & under_theirs).count_ones()
                + 10 * u32::from(threats & stone << 2 != 0)
                + 3 * (begun & lines.through(stone)).count_ones()
                + 2 * row;
            priorities[usize::from(column)] =
                merits as i32 - 16 * i32::from(effect.spoils) - 2 * board.off_centre(column);
        }
    });
    moves.rank_by(|_, &column| by_column[usize::from(column)]);
}

/// What the opponent must be held to, for a move to reach β.
fn ceiling_that_cuts_off(node: &Node<'_, ConnectFour>) -> Ceiling {
    match node.beta() {
        Some(Value::Win(plies)) => Ceiling::Loss(plies.saturating_sub(node.ply() as u16 + 1)),
        Some(beta) if beta <= Value::Score(0.0) => Ceiling::Draw,
        _ => Ceiling::Loss(u16::MAX),
    }
}

/// [`Auto`] with features for the threats that a move makes and prevents, and history indexed by the
/// cell where the stone lands.
#[inline]
pub fn auto() -> Auto<ConnectFour> {
    tuned(with_features, include_str!("auto.weights"))
}

fn with_features(orderer: Auto<ConnectFour>) -> Auto<ConnectFour> {
    let weights = [
        ("threats", 4.0),
        ("forcing", 2.0),
        ("unstoppable", 12.0),
        ("spoils", -3.0),
        ("off-centre", -1.5),
    ];
    let features = |board: &ConnectFour, &column: &u8| {
        let effect = Effect::of(board, column);
        [
            effect.threats as f32,
            effect.forces.into(),
            effect.is_unstoppable.into(),
            effect.spoils.into(),
            board.off_centre(column) as f32 / 4.0,
        ]
    };
    let prevents = |board: &ConnectFour, &column: &u8| {
        let theirs = board.fours(board.own ^ board.occupied | board.landing(column));
        (theirs & board.vacant() & !board.their_fours).count_ones() as f32
    };
    let cell = |board: &ConnectFour, &column: &u8| board.landing(column).trailing_zeros() as usize;
    orderer.features(weights, features).signal("prevents", 2.0, prevents).context("cell", cell)
}

/// Each column is a row of the grid. A cell holds a stone of the mover (1) or of the opponent (2),
/// or a threat of the opponent (3), of the mover (4) or of both (5). The players need their threats
/// in different rows, so each player has its own phase.
#[cfg(feature = "learn")]
impl Learnable for ConnectFour {
    fn layout(&self) -> Layout {
        let (width, height) = (self.width() as usize, self.height() as usize);
        let mirror = |cell: usize| (width - 1 - cell / height) * height + cell % height;
        Layout::grid(height, width, 6).symmetry(mirror).phases(2)
    }

    #[inline]
    fn cells(&self, cells: &mut [u8]) {
        let (own, theirs) = (self.own_fours & self.vacant(), self.their_fours & self.vacant());
        let digits =
            [(self.own | theirs, 1), (self.own ^ self.occupied | theirs & !own, 2), (own, 4)];
        for (bits, kind) in digits {
            put_bits(cells, self.without_spare_bits(bits), kind);
        }
    }

    #[inline]
    fn phase(&self) -> usize {
        self.stones() as usize % 2
    }
}
