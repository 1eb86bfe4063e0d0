//! Keeping to the clock, and growing no faster than the work.

use plyward::games::chess::Chess;
use plyward::games::connect4::ConnectFour;
use plyward::games::kalah::Kalah;
use plyward::lab::opening;

use crate::command::plyward;
use crate::timing::{Row, medians, seconds};

const SEARCHES: u64 = 300;
const LIMIT_MS: f64 = 10.0;

fn digits(moves: Vec<u8>) -> String {
    moves.iter().map(u8::to_string).collect()
}

pub fn overrun() -> Vec<Row> {
    let lines = |line: &dyn Fn(u64) -> String| (0..SEARCHES).map(line).collect::<Vec<String>>();
    let games = [
        ("connect4", lines(&|seed| digits(opening(&ConnectFour::new(), 4, seed).1))),
        ("kalah", lines(&|seed| digits(opening(&Kalah::new(), 4, seed).1))),
        ("othello", lines(&|_| format!("{0}OX------XO{0} X", "-".repeat(27)))),
        ("chess", lines(&|seed| opening(&Chess::new(), 12, seed).0.fen())),
    ];
    let row = |threads: u32| {
        let percentile = |(game, lines): &(&str, Vec<String>)| {
            let results =
                plyward(&format!("search {game} --time {LIMIT_MS}ms --threads {threads}"), lines);
            let timed_out = results.iter().filter(|result| result["stop"] == "time");
            let mut overruns: Vec<f64> = timed_out
                .filter_map(|result| Some(result["seconds"].as_f64()? * 1e3 - LIMIT_MS))
                .collect();
            overruns.sort_by(f64::total_cmp);
            overruns[(overruns.len() * 99).div_ceil(100) - 1]
        };
        let worst = games.iter().map(percentile).fold(0.0, f64::max);
        let work = format!("Overrun of a {LIMIT_MS} ms limit with `--threads {threads}`, in ms");
        Row::new(work, format!("99th percentile of {SEARCHES} searches, worst of 4 games"), worst)
    };
    vec![row(1), row(2)]
}

pub fn scaling() -> Vec<Row> {
    let row = |what: &str, work: &dyn Fn(u64)| {
        let [once, tenfold] =
            medians(5, [&mut || seconds(|| work(1)).0, &mut || seconds(|| work(10)).0]);
        Row::new(
            format!("Ten times {what}: the time"),
            format!("{tenfold:.3} against {once:.3} s"),
            tenfold / once,
        )
    };
    let endgames: Vec<String> =
        (0..100_000).map(|seed| digits(opening(&ConnectFour::new(), 30, seed).1)).collect();
    let stored = |times: u64| {
        drop(plyward(&format!("generate --width 10 --depth {}", 6 + times.ilog10()), &[]))
    };
    vec![
        row("the stored tree", &stored),
        row("the positions in a file", &|times| {
            drop(plyward("solve connect4", &endgames[..10_000 * times as usize]))
        }),
        row("the trials", &|times| {
            drop(plyward(
                &format!("compare synthetic --order none --order pv --trials {}", 300 * times),
                &[],
            ))
        }),
    ]
}
