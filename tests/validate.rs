//! `outwit validate`.

pub mod common;

use common::outwit;

const VALID: [(&str, &str); 6] = [
    ("kitten", "2 3\nC.K\n#@.\n"),
    ("kitten", "1 1\nK\n"),
    ("fishy", "2 8\n1 0\n11\n01\n00\n10\n"),
    ("fishy", "1 0\n0 0\n1\n0\n"),
    ("colonizers", "1\n1 3\n1 2 2\n1 2 1 3\n"),
    ("colonizers", "2\n1 1\n0\n1 1 1 1\n2 1\n1000000000000000000\n7\n2 1 1 1\n"),
];

fn assert_rejected(puzzle: &str, input: impl AsRef<[u8]>, cause: &str) {
    let run = outwit(&["validate", puzzle], &input);
    let shown = String::from_utf8_lossy(&input.as_ref()[..input.as_ref().len().min(80)]);
    assert!(run.code == 1 && run.stderr.contains(cause), "{shown:?}: {run:?}");
}

#[test]
fn accepts_the_exact_format() {
    for (puzzle, input) in VALID {
        let run = outwit(&["validate", puzzle], input);
        assert_eq!((run.code, &*run.stdout, &*run.stderr), (0, "", ""), "{input}");
    }
}

#[test]
fn takes_crlf_only_on_windows() {
    for (puzzle, input) in VALID {
        let run = outwit(&["validate", puzzle], input.replace('\n', "\r\n"));
        assert_eq!(run.code == 0, cfg!(windows), "{run:?}");
    }
}

#[test]
fn has_none_of_the_leniency_of_level_files() {
    for (puzzle, input) in VALID {
        let corrupted = [
            (input.replace('\n', "\r"), "found a carriage return"),
            (input.replacen('\n', " \n", 1), "expected a line end, but found a space"),
            (input.replacen('\n', "\n\n", 1), ":2:1: expected"),
            (input.replacen(' ', "  ", 1), "found a space"),
            (input.replacen(' ', "\t", 1), "expected a space, but found a tab"),
            (input.trim_end().into(), "expected a line end, but found the end of the input"),
            (format!("{input}\n"), "expected the end of the input"),
            (format!("{input}===\n{input}"), "expected the end of the input"),
            (format!("\u{FEFF}{input}"), ":1:1: expected"),
            (format!("; note\n{input}"), ":1:1: expected"),
            (format!("+{input}"), "found `+`"),
            (format!("0{input}"), "leading zero"),
            (input.split_once('\n').unwrap().1.into(), "error"),
            (String::new(), "found the end of the input"),
        ];
        corrupted.iter().for_each(|(input, cause)| assert_rejected(puzzle, input, cause));
        assert_rejected(puzzle, [0xFF, 0, 0x1B], "the byte 0xFF");
    }
}

#[test]
fn reports_the_line_the_column_and_the_cause() {
    let cases = [
        ("kitten", "0 2\n", ":1:1: the number of rows must be from 1 to 60"),
        ("kitten", "1 61\n", ":1:3: the number of columns must be from 1 to 60"),
        ("kitten", "99999999999999999999999 1\n", "must be from 1 to 60"),
        ("kitten", "1 2\nck\n", ":2:1: expected one of `.#CK@`"),
        ("kitten", "1 3\nCK\n", ":2:3: expected one of"),
        ("kitten", "1 2\nCK.\n", ":2:3: expected a line end"),
        ("kitten", "2 2\nCK\n.C\n", ":3:2: the board has a second `C`"),
        ("kitten", "1 4\nCK@@\n", "a second `@`"),
        ("kitten", "1 2\n.K\n", "no cat"),
        ("kitten", "1 1\nC\n", "no kitten"),
        ("fishy", "9 1\n", "side must be from 1 to 8"),
        ("fishy", "1 9\n", "days must be from 0 to 8"),
        ("fishy", "2 1\n0 2\n", ":2:3: the urchin's column must be from 0 to 1"),
        ("fishy", "1 1\n0 0\n.\n0\n", ":3:1: expected one of `01`"),
        ("colonizers", "0\n", "the number of cases must be from 1"),
        ("colonizers", "2\n1 1\n5\n1 1 1 1\n", ":5:1: expected the number of rows"),
        ("colonizers", "1\n1 1\n1000000000000000001\n", ":3:1: a strength must be from 0 to"),
        ("colonizers", "1\n1 1\n-1\n", "expected a strength, but found `-`"),
        ("colonizers", "1\n1 2\n5 5\n1 1 2 1\n", ":4:5: the mine's row must be from 1 to 1"),
        ("colonizers", "1\n1 2\n5 5\n1 0 1 1\n", "the start's column"),
    ];
    cases.iter().for_each(|(puzzle, input, cause)| assert_rejected(puzzle, input, cause));
}

#[test]
fn the_limit_on_cells_covers_all_cases() {
    let case = format!("1000 1000\n{}1 1 9 9\n", format!("{}1\n", "1 ".repeat(999)).repeat(1000));
    assert_eq!(outwit(&["validate", "colonizers"], format!("1\n{case}")).code, 0);
    assert_rejected("colonizers", format!("2\n1 1\n5\n1 1 1 1\n{case}"), ":5:1: this brings");
}

#[test]
fn a_rule_can_move_the_origin() {
    let code = |input| outwit(&["validate", "fishy", "--rule", "origin=1"], input).code;
    assert_eq!([code("1 0\n1 1\n0\n0\n"), code("1 0\n0 0\n0\n0\n")], [0, 1]);
}

#[test]
fn follows_the_kattis_convention() {
    for extra in [&[][..], &["max_n", "60"], &["--group", "2", "-x"]] {
        let args = [&["validate", "kitten", "--kattis"], extra].concat();
        assert_eq!([outwit(&args, "1 2\nCK\n").code, outwit(&args, "1 2\nCC\n").code], [42, 43]);
    }
}

#[test]
fn bad_usage_has_its_own_exit_code() {
    let calls = [&["maze"][..], &[], &["kitten", "--katis"], &["kitten", "--rule", "speed=2"]];
    for args in calls {
        assert_eq!(outwit(&[&["validate"], args].concat(), "1 2\nCK\n").code, 3, "{args:?}");
    }
}

#[test]
fn takes_the_arguments_of_testlib_and_writes_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let [log, markup, case] = ["log", "markup", "case"].map(|name| folder.path().join(name));
    let run = |puzzle, number, input| {
        let mut args =
            vec!["validate", puzzle, "--testset", "tests", "--group", "", "--testCase", number];
        args.extend(["--testOverviewLogFileName", log.to_str().unwrap()]);
        args.extend(["--testMarkupFileName", markup.to_str().unwrap()]);
        args.extend(["--testCaseFileName", case.to_str().unwrap()]);
        outwit(&args, input).code
    };
    let read = |file| std::fs::read(file).unwrap();
    assert_eq!(run("kitten", "1", "1 1\n"), 1);
    assert!(!log.exists() && !markup.exists() && !case.exists());
    assert_eq!(run("kitten", "2", "1 1\nK\n"), 0);
    assert_eq!(
        (read(&log), read(&markup), case.exists()),
        (vec![], b"MU\xF3\x011 1\nK\n".to_vec(), false)
    );

    let cases = "2\n1 4\n1 2 3 4\n1 1 1 4\n1 2\n5 6\n1 1 1 2\n";
    assert_eq!(run("colonizers", "2", cases), 0);
    assert_eq!(read(&markup), b"MU\xF3\x012\n!c1;1 4\n1 2 3 4\n1 1 1 4\n!c2;1 2\n5 6\n1 1 1 2\n");
    assert_eq!(read(&case), b"1 2\n5 6\n1 1 1 2\n");
    let first = outwit(&["validate", "colonizers", "--testCase", "1"], cases);
    assert_eq!(first.stdout, "1 4\n1 2 3 4\n1 1 1 4\n");
    assert_eq!(run("colonizers", "0", cases), 3);
}
