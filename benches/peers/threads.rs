//! Two threads against one, on work of a second or more, with the command's default settings.

use crate::command::{plyward, total};
use crate::timing::{Row, medians};

const WORK: [(&str, &[&str]); 5] = [
    ("solve connect4", &["3452", "1234", "2266", "5613"]),
    ("solve othello", &["--OXXX----OOXX--XXOXOXX--XXOXOXO-XOXXOOO-OOOXXO---OXOX-----XXX-- X"]),
    ("search connect4 --depth 28", &["44"]),
    ("search othello --depth 17", &[]),
    (
        "search chess --depth 9",
        &["r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/2P2N2/PP1P1PPP/RNBQK2R w KQkq -"],
    ),
];

pub fn rows() -> Vec<Row> {
    let row = |&(command, positions): &(&str, &[&str])| {
        let lines: Vec<String> = positions.iter().map(|&line| line.into()).collect();
        let run = |threads: u32, values: &mut Vec<serde_json::Value>| {
            let results = plyward(&format!("{command} --threads {threads}"), &lines);
            values.extend(results.iter().map(|result| result["value"].clone()));
            total(&results, "seconds")
        };
        let (mut alone, mut together) = (Vec::new(), Vec::new());
        let [one, two] = medians(3, [&mut || run(1, &mut alone), &mut || run(2, &mut together)]);
        assert_eq!(alone, together, "{command}");
        Row::new(
            format!("`{command}`: two threads' speed over one's"),
            format!("{two:.2} against {one:.2} s"),
            one / two,
        )
    };
    WORK.iter().map(row).collect()
}
