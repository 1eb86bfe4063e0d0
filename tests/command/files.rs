//! No output costs the user a file.

use std::fs;
use std::process::{Command, Stdio};

use crate::support::*;

const SMALL: &str = "compare synthetic --depth 2 --trials 2 --order none";

#[test]
fn an_output_never_replaces_an_input_however_its_path_is_spelt() {
    let here = Folder::new();
    here.run(&format!("{SMALL} --rows a.csv")).ok();
    here.write("p.txt", "44\n");
    fs::create_dir(here.path().join("charts")).unwrap();
    fs::hard_link(here.path().join("a.csv"), here.path().join("charts/depth.svg")).unwrap();
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut lines = vec![
        "merge a.csv --report a.csv",
        "merge ./a.csv --report charts/../a.csv",
        "merge a.csv --report new/../a.csv --charts new",
        "merge charts/depth.svg --charts charts",
        "compare connect4 --file p.txt --rows p.txt",
        "compare connect4 --file p.txt --report ./p.txt",
        "trace connect4 --file p.txt --svg p.txt",
        "trace connect4 --file p.txt --dot p.txt",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("a.csv", here.path().join("link")).unwrap();
        lines.extend([
            "merge a.csv --report link",
            "merge link --report a.csv",
            "merge a.csv --charts charts",
        ]);
    }
    let rows = here.read("a.csv");
    for line in lines {
        let ran = here.run(line);
        assert_eq!(ran.out, "", "{line}");
        ran.refused("are the same file");
        assert!(
            here.read("a.csv") == rows && here.read("p.txt") == "44\n" && !here.has("new"),
            "{line}"
        );
    }
}

#[test]
fn an_output_never_replaces_another_output() {
    let here = Folder::new();
    here.write("old.csv", "precious");
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut flags = vec![
        "--rows b.csv --report b.csv",
        "--rows old.csv --report old.csv.partial",
        "--rows old.csv --report old.csv.old",
        "--report c/ratios.svg --charts c",
        "--sweep error=1,2 --rows c/../c/cutoffs-2.svg --charts c",
        "--rows - --report -",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("b.csv", here.path().join("dangling")).unwrap();
        flags.push("--rows dangling --report b.csv");
    }
    for flags in flags {
        here.run(&format!("{SMALL} {flags}")).refused("are the same file");
    }
    here.run(&format!("{SMALL} --report c --charts c/d")).refused("needs a folder");
    here.run("trace tictactoe --svg t --dot ./t").refused("are the same file");
    assert!(
        here.read("old.csv") == "precious"
            && !["b.csv", "c", "t"].iter().any(|name| here.has(name))
    );
    here.run(&format!("{SMALL} --rows c/rows.csv --report c/page.html --charts c")).ok();
}

#[cfg(unix)]
#[test]
fn redirected_input_and_output_count_as_files() {
    use std::fs::File;

    let here = Folder::new();
    here.run(&format!("{SMALL} --rows a.csv")).ok();
    let (rows, path) = (here.read("a.csv"), here.path().join("a.csv"));
    let run = |line: &str, stdin: Stdio, stdout: Stdio| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plyward"));
        command.current_dir(here.path()).args(line.split(' ')).stdin(stdin).stdout(stdout);
        finish(command.stderr(Stdio::piped()).spawn().unwrap())
    };
    let appending = || File::options().append(true).open(&path).unwrap().into();
    run("merge - --report a.csv", File::open(&path).unwrap().into(), Stdio::null())
        .refused("standard input");
    run("merge a.csv", Stdio::null(), appending()).refused("standard output");
    run(&format!("{SMALL} --rows a.csv"), Stdio::null(), appending()).refused("standard output");
    assert_eq!(here.read("a.csv"), rows);
    let picture = File::create(here.path().join("t.svg")).unwrap();
    run("trace tree --position [1] --svg /dev/stdout", Stdio::null(), picture.into()).ok();
    assert!(
        here.read("t.svg").starts_with("<svg") && here.read("t.svg").trim_end().ends_with("</svg>")
    );
}

#[test]
fn a_closed_pipe_loses_no_file() {
    let here = Folder::new();
    here.write("old.csv", "replaced");
    for (line, files) in [
        (
            format!("{SMALL} --rows old.csv --report a.html --charts a"),
            vec!["a.html", "a/depth.svg"],
        ),
        (format!("{SMALL} --rows - --report b.html"), vec!["b.html"]),
        (format!("{SMALL} --report - --charts c"), vec!["c/cutoffs.svg"]),
        ("merge old.csv --report d.html".into(), vec!["d.html"]),
        ("trace tree --position [1] --svg - --dot e.dot".into(), vec!["e.dot"]),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_plyward"));
        command
            .current_dir(here.path())
            .args(line.split(' '))
            .stdout(writer)
            .stderr(Stdio::piped());
        finish(command.spawn().unwrap()).ok();
        assert!(files.iter().all(|file| here.has(file)), "{line}");
    }
}

#[test]
fn a_file_named_dash_is_standard_output_and_has_it_to_itself() {
    let here = Folder::new();
    let ran = here.run(&format!("{SMALL} --rows -")).ok();
    assert!(
        ran.records().len() == 2 && ran.err.contains("Means over 2 positions") && !here.has("-")
    );
    let csv = here.run(&format!("{SMALL} --rows - --format csv")).ok().out;
    assert!(csv.starts_with("sweep,"));
    assert_eq!(
        without_times(feed("merge - --format json", csv).ok().records()),
        here.counts(SMALL)
    );
    assert!(here.run("trace tree --position [1] --dot -").ok().out.trim_end().ends_with('}'));
}
