//! `outwit stress`, on programs made of `outwit judge` and the shell.

#![cfg(unix)]

pub mod common;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use common::{OUTWIT, Run, outside_corpus, outwit};
use tempfile::NamedTempFile;

const VARIANT_FOUND: &str = "matches a variant of the rules";

/// Tests a shell script, in which `$0` is outwit.
fn stress(puzzle: &str, flags: &[&str], script: &str) -> Run {
    outwit(&[&["stress", puzzle], flags, &["--", "sh", "-c", script, OUTWIT]].concat(), "")
}

#[track_caller]
fn assert_failure(puzzle: &str, run: &Run, words: &str) {
    assert!(run.code == 1 && run.stderr.contains(words), "{run:?}");
    assert_eq!(outwit(&["validate", puzzle], &run.stdout).code, 0, "{run:?}");
}

/// Asserts that `file` lists at least `count` process ids, and that all of them have ended.
fn assert_all_gone(file: &Path, count: usize) {
    let pids = fs::read_to_string(file).unwrap();
    assert!(pids.lines().count() >= count, "{pids:?}");
    for pid in pids.lines() {
        let probe = Command::new("sh").args(["-c", "kill -0 $0", pid]).output().unwrap();
        assert!(!probe.status.success(), "{pid} still runs");
    }
}

#[test]
fn passes_a_right_program() {
    for puzzle in ["kitten", "fishy", "colonizers"] {
        let run =
            stress(puzzle, &["--runs", "40", "--max-cells", "900"], &format!("$0 judge {puzzle}"));
        assert!(
            run.code == 0 && run.stdout.is_empty() && run.stderr.contains("40 runs"),
            "{run:?}"
        );
    }
}

#[test]
fn passes_a_program_that_follows_the_given_rules() {
    for (puzzle, rule) in
        [("fishy", "origin=1"), ("kitten", "wait=yes"), ("colonizers", "mine=free")]
    {
        let flags = ["--runs", "30", "--max-cells", "16", "--rule", rule];
        let run = stress(puzzle, &flags, &format!("$0 judge {puzzle} --rule {rule}"));
        assert_eq!(run.code, 0, "{run:?}");
    }
}

#[test]
fn names_the_variant_that_a_program_follows() {
    let variants = [
        ("kitten", "--rule goal=touch", "rules: `goal: touch`.\n"),
        (
            "kitten",
            "--rule wait=yes --rule dog-steps=1",
            "rules: `wait: yes` with `dog-steps: 1`.\n",
        ),
        ("kitten", "--rule wait=yes", "rules: `wait: yes`.\n"),
        ("fishy", "--rule origin=1", "rules: `origin: 1`.\n"),
        ("fishy", "--rule erase=both", "rules: `erase: both`.\n"),
        ("colonizers", "--rule walk-back=no", "rules: `walk-back: no`.\n"),
    ];
    for (puzzle, rules, words) in variants {
        assert_failure(puzzle, &stress(puzzle, &[], &format!("$0 judge {puzzle} {rules}")), words);
    }
}

#[test]
fn names_no_variant_for_a_program_that_follows_one_only_on_small_inputs() {
    let script =
        r#"i=$(cat); [ ${#i} -gt 30 ] && echo No || echo "$i" | $0 judge kitten --rule goal=touch"#;
    let run = stress("kitten", &[], script);
    assert_failure("kitten", &run, "wrong answer: the answer is No, not Yes");
    assert!(run.stderr.contains("expected:\n  No\nactual:\n  Yes\n  R\n"), "{run:?}");
    assert!(!run.stderr.contains(VARIANT_FOUND), "{run:?}");
}

#[test]
fn shrinks_a_failure_that_needs_a_large_board() {
    let script = r#"read n m; [ $n -lt 20 ] || exit 7; (echo $n $m; cat) | $0 judge kitten"#;
    let run = stress("kitten", &["--runs", "40"], script);
    assert_failure("kitten", &run, "crash: the program ended with exit status: 7");
    assert!(run.stdout.starts_with("20 1\n") && !run.stdout.contains(['#', '@']), "{run:?}");
}

#[test]
fn saves_the_failing_input_and_its_answer_once() {
    let folder = tempfile::tempdir().unwrap();
    let saved = folder.path().join("saved");
    let flags = ["--save", saved.to_str().unwrap()];
    let run = stress("kitten", &flags, "$0 judge kitten --rule goal=touch");
    assert_failure("kitten", &run, "are saved as");
    assert_eq!(fs::read_to_string(saved.join("01.in")).unwrap(), run.stdout);
    assert_eq!(fs::read_to_string(saved.join("01.ans")).unwrap(), "No\n");
    let again = stress("kitten", &flags, "$0 judge kitten --rule goal=touch");
    assert_failure("kitten", &again, "is already in");
    assert_failure("kitten", &stress("kitten", &flags, "echo No"), "02.in");
    assert_eq!(fs::read_dir(&saved).unwrap().count(), 4);
}

#[test]
fn gives_a_verdict_and_a_time_for_each_test_of_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().to_str().unwrap();
    assert_eq!(stress("kitten", &["--tests", root], "true").code, 2);
    fs::create_dir(folder.path().join("deep")).unwrap();
    for (name, input) in [("a.in", "1 3\nCK@\n"), ("deep/b\x1b.in", "1 2\nCK\n"), ("c.txt", "?")] {
        fs::write(folder.path().join(name), input).unwrap();
    }
    let right = stress("kitten", &["--tests", root], "$0 judge kitten");
    assert!(right.code == 0 && right.stderr.contains("passed 2 of 2 tests"), "{right:?}");
    let wrong = stress("kitten", &["--tests", root], "$0 judge kitten --rule goal=touch");
    let [first, second] = wrong.stdout.lines().collect::<Vec<_>>()[..] else { panic!("{wrong:?}") };
    assert!(
        first.starts_with("a.in ")
            && first.ends_with(" s  wrong answer: the answer is No, not Yes")
    );
    assert!(
        second.starts_with("deep/b\u{FFFD}.in ") && second.ends_with(" s  accepted"),
        "{second}"
    );
    assert!(wrong.code == 1 && wrong.stderr.contains("passed 1 of 2 tests"), "{wrong:?}");
    fs::write(folder.path().join("b.in"), "1 2\nC?\n").unwrap();
    let unreadable = stress("kitten", &["--tests", root], "$0 judge kitten");
    assert!(unreadable.code == 2 && unreadable.stderr.contains("b.in:2:2"), "{unreadable:?}");
}

#[test]
fn reports_each_way_to_fail() {
    let ways = [
        ("true", "malformed output"),
        ("echo oops >&2; kill -KILL $$", "its standard error:\n  oops\n"),
        ("$0 judge kitten; exit 1", "crash"),
        ("while :; do echo $(printf %0999999d 1); done", "too much output"),
        (r"printf '\033[2J\377'", "actual:\n  \u{FFFD}[2J\u{FFFD}\n"),
    ];
    for (script, words) in ways {
        let run = stress("kitten", &[], script);
        assert_failure("kitten", &run, words);
        assert!(run.stdout.len() == 7 && run.stderr.len() < 5000, "{run:?}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "elsewhere, killed orphans are reaped only later")]
fn leaves_nothing_running() {
    for (end, code) in [("wait", 1), ("$0 judge fishy", 0)] {
        let (run, pids) = common::with_enough_time(|seconds| {
            let pids = NamedTempFile::new().unwrap();
            let record_pid = format!("echo $! >> {}", pids.path().display());
            let script =
                format!("sleep 900 & {record_pid}; setsid sleep 900 & {record_pid}; {end}");
            let run = stress("fishy", &["--runs", "2", "--time-limit", seconds], &script);
            let has_started = fs::read_to_string(&pids).unwrap().lines().count() >= 2;
            assert_all_gone(pids.path(), 0);
            (has_started && run.code == code).then_some((run, pids))
        });
        assert_eq!(run.stderr.contains("time-out"), code == 1, "{run:?}");
        assert_all_gone(pids.path(), 2);
    }
}

#[test]
fn a_signal_ends_the_program_too() {
    for signal in ["INT", "TERM"] {
        let pids = NamedTempFile::new().unwrap();
        let script =
            format!("trap '' INT TERM; echo $$ >> {}; exec sleep 90", pids.path().display());
        let mut stress = Command::new(OUTWIT)
            .args(["stress", "kitten", "--time-limit", "60", "--", "sh", "-c", &script])
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        while fs::read(&pids).unwrap().is_empty() && stress.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(5));
        }
        let kill = format!("kill -{signal} {}", stress.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(stress.wait().unwrap().code(), Some(3));
        assert_all_gone(pids.path(), 1);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux tells which signals are ignored")]
fn a_hang_up_stops_the_test_except_under_nohup() {
    for (prelude, code) in [("trap '' HUP", 0), ("true", 3)] {
        // `exec` gives outwit the shell's id, so the program signals outwit.
        let script = format!(
            r#"{prelude}; exec "$0" stress fishy --runs 2 --time-limit 600 -- sh -c "kill -HUP $$; $0 judge fishy""#
        );
        let run = Command::new("sh").args(["-c", &script, OUTWIT]).output().unwrap();
        assert_eq!(run.status.code(), Some(code), "{run:?}");
    }
}

#[test]
fn spares_children_inherited_from_the_shell() {
    // The background job prints only if it outlives outwit, whose id is `$$`.
    let script = r#"(while kill -0 $$; do sleep 0.05; done; echo spared) &
        exec "$0" stress fishy --runs 2 --time-limit 600 -- "$0" judge fishy"#;
    let mut command = Command::new("sh");
    command.args(["-c", script, OUTWIT]).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut stress = command.spawn().unwrap();
    assert!(stress.wait().unwrap().success());
    assert_eq!(stress.wait_with_output().unwrap().stdout, b"spared\n");
}

#[test]
fn bad_usage_is_not_reported_as_a_failure() {
    let calls: [&[&str]; 5] = [
        &["kitten", "--", "/no/such/program"],
        &["kitten"],
        &["maze", "--", "true"],
        &["kitten", "--time-limit", "0", "--", "true"],
        &["kitten", "--rule", "speed=2", "--", "true"],
    ];
    for args in calls {
        let run = outwit(&[&["stress"], args].concat(), "");
        assert!(run.code == 2 && run.stdout.is_empty(), "{args:?}: {run:?}");
    }
}

fn stress_editorial(puzzle: &str, runs: &str) -> Run {
    let program = outside_corpus(&format!("../editorials/{puzzle}.py"));
    outwit(&["stress", puzzle, "--runs", runs, "--", "python3", program.to_str().unwrap()], "")
}

#[test]
#[ignore = "needs python3 and the editorials"]
fn passes_the_right_editorials() {
    for puzzle in ["kitten", "fishy"] {
        let run = stress_editorial(puzzle, "100");
        assert_eq!(run.code, 0, "{run:?}");
    }
}

#[test]
#[ignore = "needs python3 and the editorials"]
fn refutes_the_colonizers_editorial_under_every_variant() {
    let run = stress_editorial("colonizers", "600");
    assert_failure("colonizers", &run, "the answer is UNOBTANIUM, not UNOBTAINABLE");
    let size = run.stdout.lines().nth(1).unwrap().split(' ');
    assert!(size.map(|side| side.parse::<u32>().unwrap()).product::<u32>() <= 4, "{run:?}");
    assert!(!run.stderr.contains(VARIANT_FOUND), "{run:?}");
}
