//! A new game: Nim, in which a move takes stones from one heap, and the last stone wins.
//!
//! Run `cargo run --example new_game`. It checks the rules, and then solves the start: taking 2 from
//! heap 0 wins in 11 plies. Break `unmake`, and the check names the fault.

use plyward::{Limits, MoveList, Outcome, Player, Position, Searcher, check};

#[derive(Clone)]
struct Nim {
    heaps: [u8; 3],
    turn: Player,
}

impl Position for Nim {
    /// A heap, and how many stones to take from it.
    type Move = (usize, u8);
    type Undo = ();

    fn turn(&self) -> Player {
        self.turn
    }

    fn outcome(&self) -> Option<Outcome> {
        // The other player took the last stone, so the player to move has lost.
        (self.heaps == [0; 3]).then_some(Outcome::Loss)
    }

    fn moves(&self, out: &mut MoveList<Self::Move>) {
        for (heap, &stones) in self.heaps.iter().enumerate() {
            out.extend((1..=stones).map(|take| (heap, take)));
        }
    }

    fn make(&mut self, &(heap, take): &Self::Move) {
        self.heaps[heap] -= take;
        self.turn = self.turn.other();
    }

    fn unmake(&mut self, &(heap, take): &Self::Move, _: ()) {
        self.heaps[heap] += take;
        self.turn = self.turn.other();
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut nim = Nim { heaps: [3, 4, 5], turn: Player::First };
    // The search reaches the end of this game, so it needs no estimate.
    let evaluator = |_: &Nim| 0;
    check::game(&nim, evaluator)?;

    let report = Searcher::new(evaluator).search(&mut nim, &Limits::new())?;
    if let (Some((heap, take)), Some(value)) = (report.best_move, report.value) {
        println!("Take {take} from heap {heap}: {value} plies.");
    }
    Ok(())
}
