//! Giving up honestly, and answers that don't depend on the threads.

pub mod common;

use std::fs::read_to_string;

use common::outwit;
use serde_json::{Value, json};

fn large(name: &str) -> String {
    read_to_string(format!("tests/corpus/large/{name}.txt")).unwrap()
}

fn report(args: &[&str], level: &str) -> Value {
    outwit(&[args, &["-", "--json"]].concat(), level).json()
}

fn ones(side: usize) -> String {
    format!(
        "{side} {side}\n2{}\n1 1 {side} {side}\n",
        &("1 ".repeat(side) + "\n").repeat(side)[1..]
    )
}

#[test]
fn every_limit_stops_every_engine_with_a_true_bound() {
    let endless_fishy = format!("days: any\n{}", large("fishy-dense-8"));
    let levels = [(large("kitten-long-240"), 799_142), (endless_fishy, u64::MAX), (ones(400), 798)];
    let limits = [
        ("time", "--time-limit", "0"),
        ("memory", "--memory-limit", "1800K"),
        ("states", "--max-states", "500"),
    ];
    for (level, length) in &levels {
        for (name, flag, value) in limits {
            for command in [
                &["solve"][..],
                &["solve", "--engine", "plain"],
                &["analyze"],
                &["analyze", "--only", "states"],
            ] {
                let report = report(&[command, &[flag, value]].concat(), level);
                assert_eq!(
                    json!([report["verdict"], report["stopped_by"]]),
                    json!(["unknown", name]),
                    "{command:?}"
                );
                assert!(report["at_least"].as_u64().unwrap() <= *length);
            }
        }
    }
}

#[test]
fn a_level_that_lacks_memory_in_company_is_tried_again_alone() {
    let file = [0; 3].map(|_| large("kitten-dense-60")).join("===\n");
    let args =
        ["solve", "-", "--json", "--engine", "plain", "--threads", "3", "--memory-limit", "30M"];
    let verdicts: Vec<_> =
        outwit(&args, file).json_lines().iter().map(|line| line["verdict"].clone()).collect();
    assert_eq!(verdicts, ["unsolvable"; 3]);
}

#[test]
fn order_and_moves_ignore_the_thread_count() {
    let opened = large("kitten-dense-60").replace("#K", ".K");
    let file = [opened, large("kitten-long-60"), "CK\n".into(), ones(3)].join("===\n");
    for engine in ["fast", "plain"] {
        let answers = |threads| {
            let lines =
                outwit(&["solve", "-", "--json", "--engine", engine, "--threads", threads], &file)
                    .json_lines();
            lines
                .iter()
                .map(|line| json!([line["level"], line["moves"].as_str().unwrap()]))
                .collect::<Vec<_>>()
        };
        assert_eq!(answers("1"), answers("4"));
    }
}

#[cfg(target_os = "linux")]
mod process {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    use super::*;

    /// Starts a batch whose first level is solved at once and whose second takes for ever.
    fn start(flags: &[&str]) -> (std::process::Child, impl Iterator<Item = Value> + use<>) {
        let mut command = Command::new(common::OUTWIT);
        command.args(["solve", "-", "--json", "--engine", "plain"]).args(flags);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let file = format!("CK\n===\ndays: any\n{}", large("fishy-dense-8"));
        child.stdin.take().unwrap().write_all(file.as_bytes()).unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        (child, lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()))
    }

    #[test]
    fn ctrl_c_gives_unknown() {
        let (mut child, mut lines) = start(&["--memory-limit", "2G"]);
        assert_eq!(lines.next().unwrap()["verdict"], "solved");
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        assert_eq!(lines.next().unwrap()["stopped_by"], "interrupt");
        assert_eq!(child.wait().unwrap().code(), Some(3));
    }

    #[test]
    fn peak_memory_keeps_to_the_limit() {
        let (mut child, mut lines) = start(&["--memory-limit", "64M"]);
        let mut peak_kib = 0;
        while child.try_wait().unwrap().is_none() {
            let status = read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            let peak = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1);
            peak_kib = peak.map_or(peak_kib, |kib| kib.parse().unwrap());
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
        assert_eq!(lines.nth(1).unwrap()["stopped_by"], "memory");
        assert!((16 << 10..(64 + 6 + 32) << 10).contains(&peak_kib), "{peak_kib} KiB");
    }
}
