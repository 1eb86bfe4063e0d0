//! The games of the benchmark against the peers.

#![expect(dead_code, reason = "much of each game serves only the benchmark")]

#[path = "../../../benches/peers/ordinary/amazons.rs"]
mod amazons;
#[path = "../../../benches/peers/ordinary/ataxx.rs"]
mod ataxx;
#[path = "../../../benches/peers/ordinary/common.rs"]
mod common;
#[path = "../../../benches/peers/ordinary/dots.rs"]
mod dots;
#[path = "../../../benches/peers/ordinary/hex.rs"]
mod hex;
#[path = "../../../benches/peers/ordinary/konane.rs"]
mod konane;
#[path = "../../../benches/peers/ordinary/lines_of_action.rs"]
mod lines_of_action;
#[path = "../../../benches/peers/ordinary/ultimate.rs"]
mod ultimate;

use common::{DIRECTIONS, Ordinary, step};
use plyward::{Keyed, key_of};

use super::passes;

macro_rules! games {
    ($($test:ident: $game:ty),+) => {$(
        impl Keyed for $game {
            fn key(&self) -> u64 {
                key_of(self)
            }
        }

        #[test]
        #[ignore = "slow"]
        fn $test() {
            passes(<$game>::NAME, 1, |check| check.keyed_game(&<$game>::start(), <$game>::evaluate));
        }
    )+};
}

games!(
    slow_amazons_passes: amazons::Amazons,
    slow_ataxx_passes: ataxx::Ataxx,
    slow_dots_and_boxes_passes: dots::Dots,
    slow_hex_passes: hex::Hex,
    slow_konane_passes: konane::Konane,
    slow_lines_of_action_passes: lines_of_action::LinesOfAction,
    slow_ultimate_tic_tac_toe_passes: ultimate::Ultimate
);

#[test]
#[ignore = "slow"]
fn slow_their_descriptions_of_the_board_pass() {
    passes("Hex", 1, |check| check.learnable(&hex::Hex::start()));
    passes("Kōnane", 1, |check| check.learnable(&konane::Konane::start()));
    passes("Ultimate", 1, |check| check.learnable(&ultimate::Ultimate::start()));
}
