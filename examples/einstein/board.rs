//! The rules of Ingo Althöfer's EinStein würfelt nicht.
//!
//! Each player has six numbered cubes in one corner of a board of 5×5 cells. A player rolls a die,
//! and moves that cube one step towards the far corner: across, along or diagonally. If the cube is
//! gone, the next higher or the next lower one moves. A cube takes whatever it lands on, its own
//! side's too. Reaching the far corner wins, and so does taking all the other side's cubes.

use std::fmt;

use plyward::{IndexedMoves, Keyed, MoveList, Outcome, Player, Position};

/// Cells are numbered by rows from the top left, where the first player starts. As each player sees
/// the board from the own corner, this is the goal.
const GOAL: u8 = 24;
/// The cell of a cube that has been taken.
pub const GONE: u8 = 31;
const HOME: [u8; 6] = [0, 1, 2, 5, 6, 10];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Move {
    /// The die shows this number.
    Roll(u8),
    /// From one cell to another, as the first player sees them.
    Step(u8, u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EinStein {
    /// The cell of each player's cubes 1 to 6, as that player sees the board.
    pub cubes: [[u8; 6]; 2],
    /// For each player, a bit for each cube that is left.
    left: [u8; 2],
    turn: Player,
    /// `None` until the player to move has rolled.
    die: Option<u8>,
    /// Whether the last move won.
    is_over: bool,
}

/// Converts between a player's view of a cell and the first player's.
pub fn seen_by(player: Player, cell: u8) -> u8 {
    if player == Player::First { cell } else { GOAL - cell }
}

/// The steps from a cell to the goal, as a player sees them.
pub fn steps_to_goal(cell: u8) -> u8 {
    4 - (cell / 5).min(cell % 5)
}

impl EinStein {
    /// Both players' cubes stand in order.
    pub fn new() -> Self {
        Self {
            cubes: [HOME; 2],
            left: [0b11_1111; 2],
            turn: Player::First,
            die: None,
            is_over: false,
        }
    }

    /// Reads the order of the cubes on each player's home cells, such as `615243/123456`.
    pub fn set_up(text: &str) -> Result<Self, &'static str> {
        let cells = |order: &str| {
            let cell_of =
                |cube: char| order.find(cube).filter(|_| order.len() == 6).map(|place| HOME[place]);
            ('1'..='6').map(cell_of).collect::<Option<Vec<u8>>>()?.try_into().ok()
        };
        match text.split_once('/').and_then(|(first, second)| cells(first).zip(cells(second))) {
            Some(cubes) => Ok(Self { cubes: cubes.into(), ..Self::new() }),
            None => Err("expected the numbers 1 to 6 for each player, such as 615243/123456"),
        }
    }

    /// The number that the player to move has rolled.
    pub fn die(&self) -> Option<u8> {
        self.die
    }

    /// The cubes that `player` may move after rolling `die`, from 0: the lower one and the higher.
    /// If there is no choice, both are the same.
    fn movable(&self, player: Player, die: u8) -> [usize; 2] {
        let left = self.left[player.index()];
        let lower = (left & ((1 << die) - 1)).checked_ilog2();
        let higher =
            Some(left >> (die - 1) << (die - 1)).filter(|&rest| rest != 0).map(u8::trailing_zeros);
        [lower.or(higher), higher.or(lower)].map(|cube| cube.unwrap_or(0) as usize)
    }

    /// Their cells, as that player sees them.
    pub fn movable_cells(&self, player: Player, die: u8) -> [u8; 2] {
        self.movable(player, die).map(|cube| self.cubes[player.index()][cube])
    }

    /// Which of `player`'s cubes, from 0, stands on a cell as the first player sees it.
    pub fn cube_on(&self, player: Player, cell: u8) -> Option<usize> {
        self.cubes[player.index()].iter().position(|&own| own == seen_by(player, cell))
    }

    fn play(&mut self, mv: Move) {
        let mover = self.turn;
        match mv {
            Move::Roll(die) => self.die = Some(die),
            Move::Step(from, to) => {
                for player in [Player::First, Player::Second] {
                    if let Some(taken) = self.cube_on(player, to) {
                        self.cubes[player.index()][taken] = GONE;
                        self.left[player.index()] &= !(1 << taken);
                    }
                }
                let cube = self.cube_on(mover, from).expect("a legal move starts from a cube");
                self.cubes[mover.index()][cube] = seen_by(mover, to);
                self.is_over = seen_by(mover, to) == GOAL || self.left[mover.other().index()] == 0;
                (self.turn, self.die) = (mover.other(), None);
            }
        }
    }
}

impl Position for EinStein {
    type Move = Move;

    fn turn(&self) -> Player {
        self.turn
    }

    fn outcome(&self) -> Option<Outcome> {
        self.is_over.then_some(Outcome::Loss)
    }

    fn is_chance(&self) -> bool {
        self.die.is_none()
    }

    fn probability(&self, _: &Move) -> f64 {
        1.0 / 6.0
    }

    fn moves(&self, out: &mut MoveList<Move>) {
        let Some(die) = self.die else { return out.extend((1..=6).map(Move::Roll)) };
        let cells = self.movable_cells(self.turn, die);
        for &from in &cells[..if cells[0] == cells[1] { 1 } else { 2 }] {
            let (across, along) = (from % 5 < 4, from / 5 < 4);
            for (is_on_board, step) in [(across, 1), (along, 5), (across && along, 6)] {
                if is_on_board {
                    out.push(Move::Step(seen_by(self.turn, from), seen_by(self.turn, from + step)));
                }
            }
        }
    }

    plyward::copy_make!(|board, &mv| board.play(mv));
}

impl Keyed for EinStein {
    /// The whole state fits into 64 bits. Rolls that allow the same cubes to move share a key.
    fn key(&self) -> u64 {
        let roll = self.die.map_or(0, |die| match self.movable(self.turn, die) {
            [lower, higher] if lower == higher => lower + 1,
            [lower, _] => lower + 2,
        });
        let head = (roll << 1 | self.turn.index()) as u64;
        self.cubes.as_flattened().iter().fold(head, |key, &cell| key << 5 | u64::from(cell))
    }
}

impl IndexedMoves for EinStein {
    fn move_index(&mv: &Move) -> usize {
        match mv {
            Move::Roll(die) => 25 * 25 + usize::from(die),
            Move::Step(from, to) => 25 * usize::from(from) + usize::from(to),
        }
    }
}

/// A roll is its number, and a step is as in `a5-b4`.
impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |cell: u8| format!("{}{}", char::from(b'a' + cell % 5), 5 - cell / 5);
        match *self {
            Self::Roll(die) => write!(f, "{die}"),
            Self::Step(from, to) => write!(f, "{}-{}", name(from), name(to)),
        }
    }
}

/// The first player's cubes are `X1` to `X6`, and the second's `O1` to `O6`.
impl fmt::Display for EinStein {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mark = |player: Player| ["X", "O"][player.index()];
        for row in 0..5 {
            write!(f, "{}", 5 - row)?;
            for cell in 5 * row..5 * row + 5 {
                let cube =
                    |player| Some(format!("{}{}", mark(player), self.cube_on(player, cell)? + 1));
                write!(
                    f,
                    " {:>2}",
                    cube(Player::First).or(cube(Player::Second)).unwrap_or(".".into())
                )?;
            }
            writeln!(f)?;
        }
        write!(f, "   a  b  c  d  e")?;
        self.die.map_or(Ok(()), |die| write!(f, "\n{} has rolled {die}.", mark(self.turn)))
    }
}
