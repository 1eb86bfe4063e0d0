//! Runs the command.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, Once};

use serde_json::Value;
use signal_hook::consts::SIGINT;
use signal_hook::flag::register_conditional_default;

use crate::running::Running;

pub struct Ran {
    /// The exit status, or minus the signal that ended it.
    pub status: i32,
    pub out: String,
    pub err: String,
}

/// Splits at spaces, except within single quotes.
pub fn words(line: &str) -> Vec<&str> {
    let parts = line.split('\'').enumerate();
    parts
        .flat_map(
            |(place, part)| {
                if place % 2 == 1 { vec![part] } else { part.split_whitespace().collect() }
            },
        )
        .collect()
}

pub fn start(folder: &Path, line: &str) -> Running {
    spawn(Command::new(env!("CARGO_BIN_EXE_plyward")).current_dir(folder).args(words(line)))
}

fn spawn(command: &mut Command) -> Running {
    // A shell's background job ignores SIGINT, and a child would inherit that. It inherits no handler.
    static HANDLED: Once = Once::new();
    HANDLED.call_once(|| {
        register_conditional_default(SIGINT, Arc::new(true.into())).unwrap();
    });
    let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    piped.spawn().unwrap().into()
}

pub fn finish(child: impl Into<Running>) -> Ran {
    let (status, out, err) = child.into().output();
    assert!(!err.contains("panicked"), "{err}");
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Ran { status: -signal, out, err };
    }
    Ran { status: status.code().unwrap(), out, err }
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
    for time in [
        "seconds",
        "time_ratio",
        "time_ratio_low",
        "time_ratio_high",
        "time_rank",
        "last_time_rank",
        "first_mean_seconds",
        "second_mean_seconds",
    ] {
        records.iter_mut().for_each(|record| record[time] = Value::Null);
    }
    records
}

/// A scratch folder to run the command in.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn run(&self, line: &str) -> Ran {
        run_in(self.path(), line)
    }

    /// The records of a command that must succeed, without their times.
    pub fn counts(&self, line: &str) -> Vec<Value> {
        without_times(self.run(&format!("{line} --format json")).ok().records())
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path().join(name), content).unwrap();
    }

    pub fn has(&self, name: &str) -> bool {
        self.path().join(name).exists()
    }
}

impl Ran {
    #[track_caller]
    pub fn refused(self, cause: &str) {
        assert!(self.status == 2 && self.err.contains(cause), "{}: {}", self.status, self.err);
    }
}

#[cfg(unix)]
pub fn signal(child: &Running, name: &str) {
    let line = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &line]).status().unwrap().success());
}

/// Starts the command from a shell, after `prelude`.
#[cfg(target_os = "linux")]
pub fn start_after(prelude: &str, arguments: &str) -> Running {
    let script = format!("{prelude}; exec \"$0\" {arguments}");
    spawn(Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_plyward")]))
}

/// The fields of a comparison that the changelog lists as gone.
pub const DROPPED: [&str; 5] =
    ["ratio_to_first", "ratio_low", "ratio_high", "ratio_to_minimal", "branching"];

/// Holds the merging of `file` against what an earlier release printed for it.
#[track_caller]
pub fn assert_merges_to(file: &str, printed: &str) {
    let merged = without_times(feed("merge - --format json", file).ok().records());
    let expected =
        without_times(printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect());
    assert_eq!(merged.len(), expected.len());
    for (found, expected) in merged.iter().zip(&expected) {
        for (field, value) in expected.as_object().unwrap() {
            assert!(DROPPED.contains(&&**field) || found[field] == *value, "{field}: {found}");
        }
    }
}
