//! Runs the `plyward` command, for what is measured with its defaults.

use std::io::Write;
use std::process::Command;

use serde_json::Value;

/// The JSON results of a command. If there are `lines`, they are its `--file`.
pub fn plyward(arguments: &str, lines: &[String]) -> Vec<Value> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_plyward"));
    command.args(arguments.split(' ')).args(["--format", "json"]);
    let mut file = tempfile::NamedTempFile::new().expect("a temporary file");
    if !lines.is_empty() {
        writeln!(file, "{}", lines.join("\n")).expect("room for a temporary file");
        command.arg("--file").arg(file.path());
    }
    let output = command.output().expect("the command starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter()
        .map(|result| result.expect("JSON"))
        .collect()
}

pub fn total(results: &[Value], field: &str) -> f64 {
    results.iter().map(|result| result[field].as_f64().expect("a number")).sum()
}
