//! `outwit checker`.

pub mod common;

use std::fs;

use common::{Run, outwit};
use tempfile::TempDir;

const OPEN: &str = "2 3\nC..\n..K\n";
const CHASE: &str = "4 6\n..C...\n##....\n.#...K\n..@...\n";
const CHASE_ANSWER: &str = "Yes\nLLRRDDRRR\n";
const UNSOLVABLE: &str = "1 3\nCK@\n";
const TWO_CASES: &str = "2\n1 3\n1 2 2\n1 2 1 3\n1 2\n1 1\n1 1 1 2\n";

/// A puzzle's name, and a folder that holds the files `in` and `ans`.
struct Test(&'static str, TempDir);

impl Test {
    fn new(puzzle: &'static str, input: &str, answer: &str) -> Self {
        let test = Self(puzzle, TempDir::new().unwrap());
        fs::write(test.path("in"), input).unwrap();
        fs::write(test.path("ans"), answer).unwrap();
        test
    }

    fn path(&self, name: &str) -> String {
        self.1.path().join(name).to_str().unwrap().into()
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn testlib(&self, files: &[&str]) -> Run {
        let files: Vec<_> = files.iter().map(|name| self.path(name)).collect();
        let files = files.iter().map(String::as_str);
        outwit(&["checker", "testlib", self.0].into_iter().chain(files).collect::<Vec<_>>(), "")
    }

    fn kattis(&self, output: impl AsRef<[u8]>, extra: &[&str]) -> i32 {
        let [input, answer, feedback] = ["in", "ans", ""].map(|name| self.path(name));
        let args = ["checker", "kattis", self.0, &input, &answer, &feedback];
        outwit(&[&args, extra].concat(), output).code
    }

    /// Asserts that both conventions give `reason`, and the judgement of testlib's `code`.
    #[track_caller]
    fn expect(&self, output: impl AsRef<[u8]>, code: i32, reason: &str) {
        fs::write(self.path("out"), &output).unwrap();
        let run = self.testlib(&["in", "out", "ans", "report"]);
        assert!(
            run.code == code && run.stderr.contains(reason) && run.stdout.is_empty(),
            "{run:?}"
        );
        assert_eq!(self.kattis(output, &[]), [42, 43, 43, 3][code as usize]);
        let feedback = self.read(if code == 3 { "judgeerror.txt" } else { "judgemessage.txt" });
        assert!(feedback.contains(reason) && feedback.len() < 500, "{feedback}");
        assert_eq!(self.read("report"), feedback);
    }
}

#[test]
fn accepts_any_winning_moves() {
    let test = Test::new("kitten", OPEN, "Yes\nDRR\n");
    for output in ["Yes\nRRD\n", "YES RLRLDRR", "\u{FEFF}yes\r\nrdr\r\n\r\n"] {
        test.expect(output, 0, "1 case");
    }
    Test::new("kitten", UNSOLVABLE, "No\n").expect("nO", 0, "");
}

#[test]
fn a_level_won_at_its_start_takes_no_moves() {
    let test = Test::new("kitten", "1 1\nK\n", "Yes\n\n");
    test.expect("Yes", 0, "");
    test.expect("Yes\nR\n", 2, "expected the end of the output");
}

#[test]
fn rejects_moves_that_do_not_win() {
    let test = Test::new("kitten", CHASE, CHASE_ANSWER);
    test.expect("No\n", 1, "the answer is Yes, not No");
    test.expect("Yes\nDDRRR\n", 1, "move 1: the dog caught the cat");
    test.expect("Yes\nU\n", 1, "move 1: the cat can't leave the board");
    test.expect("Yes\nLLRR\n", 1, "isn't won after 4 moves");
    test.expect("Yes\n", 1, "isn't won after 0 moves");
    test.expect("Yes\nLLRRDDRRRU\n", 1, "move 10: the level is already won");
    Test::new("kitten", UNSOLVABLE, "No\n").expect("Yes\nR\n", 1, "the answer is No, not Yes");
}

#[test]
fn the_move_limit_applies_only_at_contest_size() {
    let padded_moves = |pairs, steps| format!("Yes\n{}{}\n", "RL".repeat(pairs), "R".repeat(steps));
    let test = Test::new("kitten", "1 3\nC.K\n", "Yes\nRR\n");
    test.expect(padded_moves(49_999, 2), 0, "");
    test.expect(padded_moves(50_000, 2), 1, "100002 moves are over the limit of 100000");
    let wide = Test::new("kitten", &format!("1 61\nC.K{}\n", ".".repeat(58)), "Yes\nRR\n");
    wide.expect(padded_moves(50_000, 2), 0, "");
}

#[test]
fn junk_is_malformed() {
    let test = Test::new("kitten", CHASE, CHASE_ANSWER);
    test.expect("", 2, "expected Yes or No, but found the end of the output");
    test.expect("Maybe", 2, "found `Maybe`");
    test.expect("No way", 2, "found `way`");
    test.expect("Yes\nLLRR DDRRR\n", 2, "found `DDRRR`");
    test.expect("Yes\nLLQ\n", 2, "move 3 is 'Q'");
    test.expect("Yes\nWLL\n", 2, "move 1 is 'W'");
    test.expect(b"\xFF\xFE\0\x1B[2J", 2, "expected Yes or No");
    test.expect("y".repeat(1 << 20), 2, "expected Yes or No");
    test.expect(vec![b'\n'; 17 << 20], 2, "longer than 16 MiB");
    assert_eq!(test.testlib(&["in", "missing", "ans"]).code, 2);
}

#[test]
fn every_case_counts() {
    let test = Test::new("colonizers", TWO_CASES, "UNOBTANIUM\nUNOBTAINABLE\n");
    test.expect("unobtanium Unobtainable", 0, "2 cases");
    test.expect("UNOBTANIUM\nUNOBTANIUM\n", 1, "case 2: the answer is UNOBTAINABLE");
    test.expect("UNOBTAINABLE\n", 2, "case 2: expected UNOBTANIUM or UNOBTAINABLE");
    test.expect("UNOBTAINIUM\nUNOBTAINABLE\n", 2, "case 1: expected");
    let test = Test::new("fishy", "1 0\n0 0\n1\n1\n", "Yes\n");
    test.expect("YES\n", 0, "");
    test.expect("No\n", 1, "the answer is Yes");
    test.expect("Yes\nR\n", 2, "found `R`");
}

#[test]
fn a_wrong_jury_answer_is_the_jurys_fault_whatever_the_output() {
    for answer in ["No\n", "Yes\nDDRRR\n", "Yes\n", ""] {
        let test = Test::new("kitten", CHASE, answer);
        for output in [CHASE_ANSWER, answer, "junk"] {
            test.expect(output, 3, "the jury's answer is wrong");
        }
    }
    Test::new("kitten", "1 2\nCC\n", "No\n").expect("No\n", 3, "in:2:2: a second cat");
}

#[test]
fn bad_usage_is_the_jurys_fault() {
    let test = Test::new("kitten", CHASE, CHASE_ANSWER);
    let calls: [&[&str]; 4] = [
        &["missing", "ans", "ans"],
        &["in", "ans", "missing"],
        &["in", "ans", "ans", "missing/report"],
        &["in", "ans"],
    ];
    for files in calls {
        assert_eq!(test.testlib(files).code, 3, "{files:?}");
    }
    assert_eq!(test.kattis(CHASE_ANSWER, &["--max-states", "1", "--engine", "plain"]), 3);
    assert_eq!(outwit(&["checker", "testlib", "maze", "a", "b", "c"], "").code, 3);
    assert_eq!(outwit(&["checker", "testlib", "kitten", "-", "-", "-"], CHASE).code, 3);
}

#[test]
fn kattis_may_pass_flags() {
    let test = Test::new("kitten", OPEN, "Yes\nDRR\n");
    assert_eq!(test.kattis("Yes\nRRD\n", &["case_sensitive", "--float_tolerance", "1e-6"]), 42);
    assert_eq!(test.kattis("Yes\nRWRD\n", &["--rule", "wait=yes"]), 42);
}

#[test]
fn takes_the_arguments_of_testlib_and_writes_its_xml() {
    let test = Test::new("kitten", OPEN, "Yes\nRRD\n");
    let [input, out, answer, report] = ["in", "out", "ans", "report"].map(|name| test.path(name));
    let run = |before: &[&str], after: &[&str]| {
        let files = [&*input, &out, &answer, &report];
        outwit(&[&["checker", "testlib", "kitten"], before, &files, after].concat(), "").code
    };
    let (set, head) =
        (["--testset", "tests", "--group", ""], r#"<?xml version="1.0" encoding="windows-1251"?>"#);
    for (output, code, outcome) in
        [("Yes DRR", 0, "accepted"), ("No", 1, "wrong-answer"), ("<é&", 2, "presentation-error")]
    {
        fs::write(&out, output).unwrap();
        for (before, after) in [(&set[..], &["-appes"][..]), (&[], &["-APPES", "--group", "1"])] {
            assert_eq!(run(before, after), code);
            let xml = test.read("report");
            let reason = xml.strip_prefix(&format!(r#"{head}<result outcome = "{outcome}">"#));
            let reason = reason.and_then(|rest| rest.strip_suffix("</result>\n")).expect(&xml);
            assert!(code != 2 || reason.contains("&lt;&#233;&amp;"), "{xml}");
        }
        assert_eq!(run(&[], &set), code);
        assert!(!test.read("report").contains("<result"));
    }
    assert_eq!(run(&[], &["-apples"]), 3);
    fs::write(&answer, "No").unwrap();
    assert_eq!(run(&[], &["-appes"]), 3);
    assert!(test.read("report").contains(r#"outcome = "fail""#));
}
