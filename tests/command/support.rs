//! Runs the command.

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// Splits at spaces, except within single quotes.
fn words(line: &str) -> Vec<&str> {
    let parts = line.split('\'').enumerate();
    parts
        .flat_map(
            |(place, part)| {
                if place % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
            },
        )
        .collect()
}

pub fn start(folder: &Path, line: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plyward"));
    command
        .current_dir(folder)
        .args(words(line))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

pub fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(!err.contains("panicked"), "{err}");
    Ran { status: output.status.code().expect("no signal ends it"), out, err }
}

pub fn run_in(folder: &Path, line: &str) -> Ran {
    finish(start(folder, line))
}

pub fn run(line: &str) -> Ran {
    feed(line, "")
}

pub fn feed(line: &str, input: impl AsRef<[u8]>) -> Ran {
    let mut child = start(Path::new("."), line);
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
    std::thread::scope(|scope| {
        // A command that has been refused reads nothing.
        scope.spawn(move || stdin.write_all(input).ok());
        finish(child)
    })
}

impl Ran {
    pub fn records(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{}", self.err);
        self
    }
}

pub fn json(line: &str) -> Vec<Value> {
    run(&format!("{line} --format json")).ok().records()
}

pub fn without_times(mut records: Vec<Value>) -> Vec<Value> {
    records.iter_mut().for_each(|record| record["seconds"] = Value::Null);
    records
}
