//! The stack that `MAX_PLY` promises is enough. Only a release build shows that.

use plyward::*;

use crate::support::*;

/// One endless line, with the largest `Undo` that `MAX_PLY` is promised for.
#[derive(Clone, Copy)]
struct Endless([u64; 16]);

impl Position for Endless {
    type Move = u8;

    fn turn(&self) -> Player {
        Player::after(self.0[0] as usize)
    }
    fn outcome(&self) -> Option<Outcome> {
        None
    }
    fn moves(&self, out: &mut MoveList<u8>) {
        out.push(0);
    }
    copy_make!(|game, _| *game = Self(game.0.map(|word| word + 1)));
}

impl Keyed for Endless {
    fn key(&self) -> u64 {
        self.0[0]
    }
}

impl Evaluator<Endless> for Endless {
    type Score = i64;
    fn evaluate(&mut self, _: &Endless) -> i64 {
        0
    }
    fn horizon(&mut self, _: &Endless) -> Horizon {
        Horizon::MustMove
    }
    fn noisy_moves(&mut self, position: &Endless, out: &mut MoveList<u8>) {
        position.moves(out);
    }
}

impl StagedMoves for Endless {}

#[test]
fn the_deepest_search_fits_a_2_mib_stack() {
    let search = || {
        let searcher = |algorithm| {
            let searcher = Searcher::new(Endless([0; 16])).table(1 << 16).unwrap();
            searcher.settings(textbook().algorithm(algorithm))
        };
        let cases = [
            (searcher(Algorithm::Pvs), MAX_PLY),
            (searcher(Algorithm::AlphaBeta), MAX_PLY),
            (searcher(Algorithm::Pvs), 1),
            (searcher(Algorithm::Pvs).staged().selective(select::ForcedMoves::new()), 600),
        ];
        cases.map(|(mut searcher, plies)| {
            let report = searcher.search(&mut Endless([0; 16]), &depth(plies)).unwrap();
            (report.stats.deepest_ply, report.pv.len())
        })
    };
    let deepest =
        std::thread::Builder::new().stack_size(2 << 20).spawn(search).unwrap().join().unwrap();
    assert_eq!(deepest, [(MAX_PLY, 1000); 4]);
}
