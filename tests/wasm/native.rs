//! Prints what `run.mjs` must also get from WebAssembly.

mod seeded_games;

fn main() {
    println!("{}", seeded_games::fingerprint());
}
