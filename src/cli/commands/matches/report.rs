//! The results of a match, as `match` and `merge` both show them.

use crate::cli::commands::report::column;
use crate::cli::failure::Result;
use crate::cli::io::output::{Printer, or_dash};
use crate::lab::blocks::{self, Block, table};
use crate::lab::json::{Json, json};
use crate::lab::{Effort, Pairing, Ranking};

pub fn print(pairings: &[Pairing], printer: &mut Printer) -> Result<()> {
    match printer.is_for_people() {
        true => printer.say(text(pairings)),
        false => printer.records(pairings.iter().map(json)),
    }
}

/// The mean depth, nodes and seconds of a search.
fn means(effort: &Effort) -> [f64; 3] {
    let totals = [effort.depths as f64, effort.nodes as f64, effort.time.as_secs_f64()];
    totals.map(|total| total / effort.searches.max(1) as f64)
}

fn text(pairings: &[Pairing]) -> String {
    let both = |it: &Pairing, show: fn([f64; 3]) -> String| {
        it.effort.map(|effort| show(means(&effort))).join(" : ")
    };
    let standings = table([
        column("pairing", pairings, |it| format!("{} : {}", it.first, it.second)),
        column("games", pairings, |it| it.games().to_string()),
        column("+ = -", pairings, |it| format!("+{} ={} -{}", it.wins, it.draws, it.losses)),
        column("pairs 0 to 2", pairings, |it| it.pairs.map(|count| count.to_string()).join(" ")),
        column("score", pairings, |it| format!("{:.1}%", 100.0 * it.score())),
        column("Elo [95%]", pairings, Pairing::elo_text),
        column("nElo", pairings, |it| {
            or_dash(it.normalized_elo().map(|elo| format!("{:+}", elo.round() + 0.0)))
        }),
        column("depth", pairings, |it| both(it, |[depth, ..]| format!("{depth:.1}"))),
        column("ms a move", pairings, |it| {
            both(it, |[.., seconds]| format!("{:.3}", seconds * 1e3))
        }),
    ]);
    let sentences = pairings.iter().flat_map(Pairing::sentences).collect();
    let text = blocks::text(&[Block::Standings(standings), Block::Sentences(sentences)]);
    if pairings.len() > 1 { format!("{text}\n\n{}", Ranking::of(pairings)) } else { text }
}

fn json(pairing: &Pairing) -> Json {
    let (has_games, (low, high)) = (pairing.games() > 0, pairing.elo_interval());
    let (llr_low, llr_high) = pairing.sprt.map(|test| test.bounds()).unzip();
    let verdict = pairing.passed.map_or("undecided", |passed| if passed { "H1" } else { "H0" });
    let [first, second] = pairing.effort.map(|effort| means(&effort));
    json!({
        "first": pairing.first,
        "second": pairing.second,
        "games": pairing.games(),
        "wins": pairing.wins,
        "draws": pairing.draws,
        "losses": pairing.losses,
        "pairs": pairing.pairs.as_slice(),
        "elo": has_games.then(|| pairing.elo()),
        "elo_low": low,
        "elo_high": high,
        "sprt": pairing.sprt.map(|_| verdict),
        "llr": pairing.llr(),
        "llr_low": llr_low,
        "llr_high": llr_high,
        "score": has_games.then(|| pairing.score()),
        "repeated_pairs": pairing.repeated_pairs,
        "adjudicated": pairing.adjudicated,
        "first_time_losses": pairing.time_losses[0],
        "second_time_losses": pairing.time_losses[1],
        "first_mean_depth": first[0],
        "second_mean_depth": second[0],
        "first_mean_nodes": first[1],
        "second_mean_nodes": second[1],
        "first_mean_seconds": first[2],
        "second_mean_seconds": second[2],
        "normalized_elo": pairing.normalized_elo(),
        "sprt_model": pairing.sprt.map(|test| if test.is_normalized { "normalized" } else { "logistic" }),
        "time_draws": pairing.time_draws,
        "first_forfeits": pairing.forfeits[0],
        "second_forfeits": pairing.forfeits[1],
    })
}
