//! Solves all checkers endings of up to four pieces by retrograde analysis, and saves the table:
//!
//! ```sh
//! cargo run --release --example endings -- four.endings
//! plyward play checkers --endings four.endings
//! ```
//!
//! It prints how many positions are won, drawn and lost. The table takes 180 MB.

use std::error::Error;
use std::fs::File;
use std::io::BufWriter;

use plyward::games::checkers::{Checkers, Material};
use plyward::retrograde::Retrograde;

const MOST_PIECES: usize = 4;

/// A piece's square, from 1 to 32, and its letter: `b` or `w` for a man, and `B` or `W` for a king.
type Piece = (u8, char);

/// Every way to add pieces on higher squares than those of `placed`, such that both sides have some.
fn placements(placed: Vec<Piece>) -> Box<dyn Iterator<Item = Vec<Piece>>> {
    let has = |side: char| placed.iter().any(|piece| piece.1.eq_ignore_ascii_case(&side));
    let whole = (has('b') && has('w')).then(|| placed.clone());
    let first =
        if placed.len() == MOST_PIECES { 33 } else { placed.last().map_or(1, |it| it.0 + 1) };
    let pieces =
        (first..=32).flat_map(|square| ['b', 'w', 'B', 'W'].map(|letter| (square, letter)));
    // A man on the far row would be a king.
    let pieces = pieces.filter(|piece| !matches!(piece, (29.., 'b') | (..=4, 'w')));
    let more = pieces.flat_map(move |piece| placements([&placed[..], &[piece]].concat()));
    Box::new(whole.into_iter().chain(more))
}

fn positions(pieces: Vec<Piece>) -> [Checkers; 2] {
    let [black, white] = ['b', 'w'].map(|side| {
        let own = pieces.iter().filter(|piece| piece.1.eq_ignore_ascii_case(&side));
        let name = |(square, letter): &Piece| {
            format!("{}{square}", if *letter == side { "" } else { "K" })
        };
        own.map(name).collect::<Vec<_>>().join(",")
    });
    ['B', 'W'].map(|mover| format!("{mover}:W{white}:B{black}").parse().expect("a legal position"))
}

fn main() -> Result<(), Box<dyn Error>> {
    let all = placements(Vec::new()).flat_map(positions);
    let endings = Retrograde::new().solve(&Checkers::new(), Material::new(), all)?;
    let [won, drawn, lost] = endings.counts();
    println!("{won} won, {drawn} drawn and {lost} lost for the player to move");
    if let Some(path) = std::env::args_os().nth(1) {
        endings.write(BufWriter::new(File::create(path)?))?;
    }
    Ok(())
}
