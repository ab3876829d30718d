//! Ctrl-C, SIGTERM and SIGHUP stop a command without losing its work.
//!
//! Each test waits until it sees that the program has come far enough, which takes `/proc`.

#![cfg(target_os = "linux")]

pub mod common;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use common::terminal::Terminal;
use common::{OUTWIT, json_lines};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

/// `timeout` sends SIGTERM twice, and a hang-up comes from both the system and the shell.
const STOPS: [&[Signal]; 3] = [&[Signal::INT], &[Signal::TERM; 2], &[Signal::HUP; 2]];

/// A folder of files whose first level is easy, and whose second no search gets to the end of.
fn folder() -> TempDir {
    let row = |middle: &str| format!("#{middle:^28}#\n");
    let rows = [row("$ $ $ $ $ $ $ $ $ $"), row(""), row(". . . . . . . . . ."), row("")].concat();
    let wall = "#".repeat(30) + "\n";
    let hard = format!("{wall}{}{}{}{wall}", row("@"), row(""), rows.repeat(4));
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("two.xsb"), format!("#####\n#@$.#\n#####\n\n{hard}")).unwrap();
    folder
}

/// `$0` is outwit. The shell sets no signal aside, whatever the tests themselves were started with.
fn shell(script: &str, folder: &TempDir) -> Command {
    let mut command = Command::new("env");
    command.args(["--default-signal", "sh", "-c", script, OUTWIT]).current_dir(folder);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn command(words: &str, folder: &TempDir) -> Command {
    shell(&format!("exec \"$0\" {words}"), folder)
}

fn wait_until(child: &mut Child, file: &str, holds: impl Fn(&str) -> bool) {
    while !holds(&fs::read_to_string(format!("/proc/{}/{file}", child.id())).unwrap()) {
        assert_eq!(child.try_wait().unwrap(), None, "it ended too soon");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Whether a set of signals in the file `status`, such as `SigCgt`, has `signal`.
fn has(status: &str, set: &str, signal: Signal) -> bool {
    let mask = status.lines().find_map(|line| line.strip_prefix(set)).unwrap();
    u64::from_str_radix(mask[1..].trim(), 16).unwrap() >> (signal.as_raw() - 1) & 1 == 1
}

/// Each has arrived before the next is sent, or the system would merge the two.
fn send(child: &Child, signals: &[Signal]) {
    for &signal in signals {
        kill_process(Pid::from_child(child), signal).unwrap();
        let is_pending =
            |status: String| has(&status, "ShdPnd", signal) && !status.contains("zombie");
        while fs::read_to_string(format!("/proc/{}/status", child.id())).is_ok_and(is_pending) {
            std::thread::yield_now();
        }
    }
}

/// Sends `signals` once standard output has shown `words`.
fn stop_after(mut command: Command, words: &str, signals: &[Signal]) -> (Option<i32>, String) {
    let mut child = command.spawn().unwrap();
    let (mut stdout, mut printed) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    while !printed.contains(words) {
        assert!(stdout.read_line(&mut printed).unwrap() > 0, "no {words:?} in {printed:?}");
    }
    send(&child, signals);
    while stdout.read_line(&mut printed).unwrap() > 0 {}
    (child.wait().unwrap().code(), printed)
}

#[test]
fn a_batch_answers_for_every_level() {
    for words in
        ["solve two.xsb --json", "analyze two.xsb --json", "report two.xsb --json --time-limit 1e6"]
    {
        for signals in STOPS {
            let folder = folder();
            let (code, printed) = stop_after(command(words, &folder), "\n", signals);
            let lines = json_lines(&printed);
            assert_eq!(lines.len(), 2, "{words} {signals:?}");
            // `report` may have found some solution by then.
            assert!(printed.contains("\"interrupt\"") && code.is_some(), "{printed}");
        }
    }
}

#[test]
fn best_gives_the_solution_that_it_has() {
    let (folder, rows) = (folder(), "1 1 1 1 1 1 1 1 1 1 1 1\n".repeat(12));
    let level = format!("12 12\n2{} 99\n1 1 12 12\n", &rows[1..rows.len() - 3]);
    fs::write(folder.path().join("walk"), level).unwrap();
    for signals in STOPS {
        let (mut terminal, mut child) = Terminal::start(command("solve walk --best", &folder));
        terminal.see(" moves, at least ");
        send(&child, signals);
        assert!(terminal.rest().contains("perhaps not the fewest"), "{signals:?}");
        assert_eq!(child.wait().unwrap().code(), Some(0));
    }
}

#[test]
fn a_collection_is_written_whole() {
    for signals in STOPS {
        let folder = folder();
        let solve = command("solve two.xsb --format sok", &folder);
        let (code, printed) = stop_after(solve, "Solution\nR\n", signals);
        assert_eq!((code, printed.matches('$').count()), (Some(3), 41), "{printed}");
    }
}

#[test]
fn a_report_is_saved_even_if_the_terminal_has_gone() {
    for signals in STOPS {
        let folder = folder();
        let report = command("report two.xsb --time-limit 1e6 -o page.html", &folder);
        let (mut terminal, mut child) = Terminal::start(report);
        terminal.see("solved");
        drop(terminal);
        send(&child, signals);
        assert!(child.wait().unwrap().code().is_some(), "{signals:?}");
        assert!(fs::read_to_string(folder.path().join("page.html")).unwrap().contains("</html>"));
    }
}

#[test]
fn a_report_is_saved_even_if_its_reader_has_gone() {
    let (folder, (reader, writer)) = (folder(), std::io::pipe().unwrap());
    let mut report = command("report - --level 1 -o page.html", &folder);
    let mut child = report.stdout(writer).spawn().unwrap();
    drop(reader);
    child.stdin.take().unwrap().write_all(b"C.K").unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(141));
    assert!(fs::read_to_string(folder.path().join("page.html")).unwrap().contains("</html>"));
}

#[test]
fn generated_levels_are_saved_even_if_the_terminal_has_gone() {
    for signals in STOPS {
        let folder = folder();
        let words =
            "generate kitten --size 2x61 --count 100000000 --time-limit 1e6 --format contest";
        let (mut terminal, mut child) =
            Terminal::start(command(&format!("{words} -o tests"), &folder));
        terminal.see("past the contest's limits");
        drop(terminal);
        send(&child, signals);
        assert_eq!(child.wait().unwrap().code(), Some(3), "{signals:?}");
        assert!(folder.path().join("tests/000000001.in").exists());
    }
}

#[test]
fn nohup_still_ignores_a_hang_up() {
    let folder = folder();
    let mut child = shell("exec nohup \"$0\" check --batch -", &folder).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    for _ in 0..2 {
        writeln!(stdin, r#"{{"text":"C.K","moves":"RR"}}"#).unwrap();
        assert!(replies.next().unwrap().unwrap().contains("won"));
        send(&child, &[Signal::HUP]);
    }
    drop(stdin);
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_command_that_waits_for_input_ends() {
    let many_cases = "1000000\n".to_owned() + &"1 2\n2 1\n1 1 1 2\n".repeat(40_000);
    let waits = [
        ("solve -", ""),
        ("solve level fifo", ""),
        ("check level @-", ""),
        ("show level @fifo", ""),
        ("check --batch -", ""),
        ("judge kitten", ""),
        ("judge colonizers", &many_cases),
        ("validate kitten", ""),
        ("checker kattis kitten level answer .", ""),
    ];
    let folder = folder();
    let files = r"printf '1 3\nC.K\n' > level; echo Yes RR > answer; mkfifo fifo";
    assert!(shell(files, &folder).status().unwrap().success());
    for (words, input) in waits {
        for signal in STOPS.map(|signals| signals[0]) {
            let mut child = command(words, &folder).spawn().unwrap();
            let mut stdin = child.stdin.take().unwrap();
            stdin.write_all(input.as_bytes()).unwrap();
            wait_until(&mut child, "stat", |stat| stat.contains("(outwit) S"));
            send(&child, &[signal]);
            let status = child.wait().unwrap();
            let is_stopped = status.code() == Some(3) || status.signal() == Some(signal.as_raw());
            assert!(is_stopped, "{words}: {status} on {signal:?}");
        }
    }
}

#[test]
fn stress_says_how_many_runs_passed() {
    // The program answers three times, and then signals outwit, which has the shell's id.
    for signal in ["INT", "TERM", "HUP"] {
        let program = format!(
            r#"echo >> runs; [ \$(wc -l < runs) = 4 ] && kill -{signal} $$ && exec sleep 1000; '$0' judge fishy"#
        );
        let (folder, words) =
            (folder(), format!("stress fishy --time-limit 1e6 -- sh -c \"{program}\""));
        let Output { status, stderr, .. } = command(&words, &folder).output().unwrap();
        let notes = String::from_utf8(stderr).unwrap();
        assert!(status.code() == Some(3) && notes.contains("passed 3 of 500 runs"), "{notes}");
    }
}
