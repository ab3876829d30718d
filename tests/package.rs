//! `outwit package`, and the programs in a package. `.ci/problem-package` verifies whole ones.

pub mod common;

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::read_to_string;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use common::outwit;
use outwit::judging::{Contest, Rejection, Test};
use outwit::search::{Budget, Stop};
use outwit::{Ending, Move, PuzzleKind, ReadOptions};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tempfile::{TempDir, tempdir};

/// Each puzzle under its default rules, and under others.
const VARIANTS: [(&str, &str); 7] = [
    ("kitten", ""),
    ("kitten", "wait=yes goal=touch dog-steps=3"),
    ("fishy", ""),
    ("fishy", "origin=1 wait=yes erase=both"),
    ("fishy", "days=2"),
    ("colonizers", ""),
    ("colonizers", "mine=free"),
];

fn pairs(rules: &str) -> impl Iterator<Item = (&str, &str)> {
    rules.split_whitespace().map(|rule| rule.split_once('=').unwrap())
}

fn contest(puzzle: &str, rules: &str) -> Contest {
    let rules = Vec::from_iter(pairs(rules).map(|(name, value)| (name.into(), value.into())));
    Contest::new(PuzzleKind::named(puzzle).unwrap(), &rules).unwrap()
}

fn test(name: &str) -> Test {
    Test {
        name: name.into(),
        description: "The kitten is next door.".into(),
        input: "1 2\nCK\n".into(),
        answer: "Yes\nR\n".into(),
    }
}

/// Each file as text, by its path.
fn package(contest: &Contest, tests: &[Test], seed: u64) -> BTreeMap<String, String> {
    let files = contest.package(tests, seed, &Budget::new()).unwrap().into_iter();
    files.map(|file| (file.path, String::from_utf8_lossy(&file.contents).into())).collect()
}

/// Every way to take one word from each list.
fn combinations(lists: &[&[&str]]) -> Vec<String> {
    lists.iter().fold(vec![String::new()], |heads, list| {
        heads.iter().flat_map(|head| list.iter().map(move |it| format!("{head} {it}"))).collect()
    })
}

#[test]
fn a_package_has_the_formats_layout() {
    let files = package(&contest("kitten", ""), &[test("near"), test("also-near")], 0);
    let expected = "
        .timelimit
        data/sample/1.ans data/sample/1.in data/sample/2.ans data/sample/2.in
        data/sample/3.ans data/sample/3.in
        data/secret/01-near.ans data/secret/01-near.desc data/secret/01-near.in
        data/secret/02-also-near.ans data/secret/02-also-near.desc data/secret/02-also-near.in
        input_validators/format/validator.cpp output_validators/checker/validator.cpp
        problem.html problem.yaml problem_statement/problem.en.tex problem_statement/sample.png
        submissions/accepted/breadth_first.cpp submissions/time_limit_exceeded/scans_the_queue.cpp
        submissions/wrong_answer/each_cell_once.cpp submissions/wrong_answer/other_goal.cpp
        submissions/wrong_answer/vertical_first.cpp";
    assert_eq!(Vec::from_iter(files.keys()), Vec::from_iter(expected.split_whitespace()));
    assert_eq!(files[".timelimit"], "2\n");
    assert_eq!(files["data/secret/01-near.in"], "1 2\nCK\n");
    assert_eq!(files["data/secret/01-near.ans"], "Yes\nR\n");
    assert_eq!(files["data/secret/01-near.desc"], "The kitten is next door.\n");
    assert!(files["problem_statement/sample.png"].contains("PNG"));
    assert!(files.values().all(|text| !text.contains("#include \"")));
}

#[test]
fn a_package_repeats_and_records_its_command() {
    let made = |rules, seed| package(&contest("kitten", rules), &[], seed);
    let first = made("goal=touch wait=yes", 7);
    assert_eq!(first, made("wait=YES dog-steps=2 goal=touch", 7));
    let command = "outwit package kitten --seed 7 --rule wait=yes --rule goal=touch -o kitten\n";
    assert!(first["problem.yaml"].contains(command));

    let uuids = [first, made("goal=touch wait=yes", 8), made("wait=yes", 7)].map(|files| {
        files["problem.yaml"].lines().find(|line| line.starts_with("uuid: ")).unwrap().to_owned()
    });
    assert_eq!(BTreeSet::from(uuids).len(), 3);
}

#[test]
fn both_statements_have_the_rules_in_force() {
    for (puzzle, rules, usual, changed) in [
        ("kitten", "wait=yes", "may not stand still", "or waits"),
        ("kitten", "goal=touch", "That is no rescue", "rescued at once"),
        ("kitten", "dog-steps=1", "takes 2 steps.", "takes 1 step."),
        ("fishy", "origin=1", "unlike the input", "as the input does"),
        ("fishy", "wait=yes", "may not stay", "may also stay"),
        ("fishy", "erase=both", "still counts", "it eats that fish"),
        ("fishy", "days=0", "as the picture shows", "plays no part"),
        ("colonizers", "mine=free", "guarded like the rest", "never takes revenge"),
    ] {
        let [before, after] = ["", rules].map(|rules| package(&contest(puzzle, rules), &[], 0));
        for path in ["problem.html", "problem_statement/problem.en.tex"] {
            let has = |text: &str| (text.contains(usual), text.contains(changed));
            assert_eq!(has(&before[path]), (true, false), "{path} without {rules}");
            assert_eq!(has(&after[path]), (false, true), "{path} with {rules}");
        }
    }
}

#[test]
fn each_statement_has_its_own_markup() {
    let files = package(&contest("colonizers", ""), &[], 0);
    let latex = &files["problem_statement/problem.en.tex"];
    assert!(latex.is_ascii() && latex.starts_with("\\problemname{Space Colonizers}"));
    assert!(latex.contains("$1 \\le t \\le 10^{6}$") && latex.contains("{sample.png}"));
    let page = &files["problem.html"];
    assert!(page.contains("10<sup>18</sup>") && page.contains("src=\"data:image/png;base64,iVBOR"));
    assert!(page.contains(&format!("<pre>{}</pre>", files["data/sample/2.ans"])));
    assert!(!page.contains('$') && !page.contains("seed"));
}

#[test]
fn the_samples_are_what_the_statement_says_under_all_options() {
    let check = |puzzle, rules: &str, answers: &[&str]| {
        let contest = contest(puzzle, rules);
        let files = package(&contest, &[], 0);
        for (number, &answer) in (1..).zip(answers) {
            let input = &files[&format!("data/sample/{number}.in")];
            assert_eq!(contest.validate("sample", input.as_bytes()), Ok(()), "{rules}");
            assert_eq!(files[&format!("data/sample/{number}.ans")], answer, "{rules}");
        }
    };
    let waits: &[_] = &["wait=no", "wait=yes"];
    let steps = ["1", "2", "3", "4", "5", "6", "7", "8"].map(|it| format!("dog-steps={it}"));
    let steps = steps.each_ref().map(String::as_str);
    for rules in combinations(&[waits, &["goal=survive", "goal=touch"], &steps]) {
        let last = if rules.contains("touch") { "Yes\nR\n" } else { "No\n" };
        check("kitten", &rules, &["Yes\nLRURURR\n", "No\n", last]);
    }
    let days = ["", "days=0", "days=1", "days=2", "days=3", "days=8"];
    for rules in combinations(&[&["wait=no", "wait=yes origin=1"], &["", "erase=both"], &days]) {
        check("fishy", &rules, &["Yes\n", "Yes\n", "No\n"]);
    }
    let yes = "UNOBTANIUM\n";
    let no = "UNOBTAINABLE\n";
    check("colonizers", "", &[yes, &[no, no, yes, no].concat()]);
    check("colonizers", "mine=free", &[yes, &[no, no, yes, yes].concat()]);
}

#[test]
fn the_library_refuses_what_it_cannot_package() {
    let error = contest("kitten", "").package(&[test("../up")], 0, &Budget::new()).unwrap_err();
    assert!(error.to_string().contains("a test's name"), "{error}");
    let error = contest("kitten", "").package(&[], 0, &Budget::new().memory(1)).unwrap_err();
    assert_eq!(error.stopped_by(), Some(Stop::Memory));
    for (puzzle, rules) in [("colonizers", "walk-back=no"), ("fishy", "days=any")] {
        let error = contest(puzzle, rules).package(&[], 0, &Budget::new()).unwrap_err();
        assert!(error.to_string().starts_with("--rule for"), "{error}");
    }
}

fn names_in(folder: &Path) -> BTreeSet<String> {
    let names = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    names.map(|name| name.into_string().unwrap()).collect()
}

#[test]
fn the_command_writes_an_archive_that_has_the_package_at_its_root() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("Fishy.ZIP");
    let run = outwit(&["package", "fishy", "--seed=3", "-o", path.to_str().unwrap()], "");
    assert_eq!((run.code, run.stdout.as_str(), run.stderr.lines().count()), (0, "", 2), "{run:?}");
    assert!(run.stderr.contains("DOMjudge"));
    assert_eq!(names_in(folder.path()), ["Fishy.ZIP".into()].into());

    let mut zip = zip::ZipArchive::new(File::open(path).unwrap()).unwrap();
    for (path, text) in package(&contest("fishy", ""), &[], 3) {
        let file = zip.by_name(&path).unwrap();
        assert_eq!(file.last_modified(), Some(zip::DateTime::default()));
        assert!(path.ends_with(".png") || read_to_string(file).unwrap() == text, "{path}");
    }
    assert!(zip.len() > 60, "the secret tests are missing");
}

#[test]
fn the_command_overwrites_nothing_and_finds_that_out_first() {
    let folder = tempdir().unwrap();
    fs::create_dir_all(folder.path().join("full/.hidden")).unwrap();
    fs::create_dir(folder.path().join("folder.zip")).unwrap();
    fs::write(folder.path().join("old.zip"), "old").unwrap();
    fs::write(folder.path().join("file"), "old").unwrap();
    let before = names_in(folder.path());
    for (name, cause) in [
        ("full", "the folder isn't empty"),
        ("old.zip", "it exists already"),
        ("folder.zip", "it exists already"),
        ("file", "it exists already"),
        ("file/", "it exists already"),
        ("missing/kitten", "there is no folder"),
    ] {
        let path = folder.path().join(name);
        // Any work would end at the limit, with another exit code.
        let run =
            outwit(&["package", "kitten", "--time-limit=0", "-o", path.to_str().unwrap()], "");
        assert!(run.code == 2 && run.stderr.contains(cause), "{run:?}");
    }
    assert_eq!(names_in(folder.path()), before);
    assert_eq!(fs::read(folder.path().join("old.zip")).unwrap(), b"old");
}

#[test]
fn a_limit_leaves_nothing_behind() {
    let folder = tempdir().unwrap();
    for name in [".", "new", "new.zip"] {
        for limit in ["--time-limit=0", "--memory-limit=1K"] {
            let path = folder.path().join(name);
            let run = outwit(&["package", "kitten", limit, "-o", path.to_str().unwrap()], "");
            assert_eq!((run.code, names_in(folder.path()).len()), (3, 0), "{run:?}");
        }
    }
}

/// One of a package's programs, built in a folder that also takes the files of each run.
struct Program(TempDir);

impl Program {
    fn build(contest: &Contest, folder: &str) -> Self {
        let files = package(contest, &[], 0);
        let (_, source) = files.iter().find(|(path, _)| path.starts_with(folder)).unwrap();
        let program = Self(tempdir().unwrap());
        let mut compiler = Command::new("g++");
        compiler.args(["-std=c++17", "-O1", "-Wall", "-Wextra", "-Werror", "-pedantic", "-o"]);
        compiler.arg(program.0.path().join("program")).arg(program.file("source.cpp", source));
        assert!(compiler.status().unwrap().success());
        program
    }

    fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, contents).unwrap();
        path
    }

    fn run(&self, arguments: &[&Path], input: impl AsRef<[u8]>) -> Output {
        let input = File::open(self.file("stdin", input)).unwrap();
        Command::new(self.0.path().join("program")).args(arguments).stdin(input).output().unwrap()
    }

    /// The exit code of an output validator.
    fn grade(&self, input: &str, answer: &str, output: impl AsRef<[u8]>) -> i32 {
        let input = self.file("test.in", input);
        let answer = self.file("test.ans", answer);
        self.run(&[&input, &answer, self.0.path()], output).status.code().unwrap()
    }
}

/// `text` with a few of its bytes replaced by one of `pieces`, or by another part of itself.
fn mutated(text: &str, pieces: &str, random: &mut ChaCha8Rng) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    let span = |random: &mut ChaCha8Rng| {
        let start = random.random_range(0..=text.len());
        start..text.len().min(start + [0, 1, 1, 4].choose(random).unwrap())
    };
    let piece = match random.random_range(0..8) {
        0 => vec![random.random()],
        1 => bytes[span(random)].to_vec(),
        _ => Vec::from_iter(pieces.split('|')).choose(random).unwrap().as_bytes().to_vec(),
    };
    bytes.splice(span(random), piece);
    bytes
}

/// Inputs at each limit and just past it.
fn near_limits(puzzle: &str) -> Vec<String> {
    let kitten = |(rows, columns): (usize, usize)| {
        let cells = format!("CK{}", ".".repeat(rows * columns - 2));
        let lines = (0..rows).map(|row| format!("{}\n", &cells[row * columns..][..columns]));
        format!("{rows} {columns}\n{}", String::from_iter(lines))
    };
    let fishy = |(side, days, row): (usize, u32, u32)| {
        format!("{side} {days}\n{row} 1\n{}", ("0".repeat(side) + "\n").repeat(2 * side))
    };
    let column = |rows: usize| format!("{rows} 1\n{}1 1 {rows} 1\n", "0\n".repeat(rows));
    let strength = |it: &str| format!("1\n1 1\n{it}\n1 1 1 1\n");
    match puzzle {
        "kitten" => {
            let tiny = ["1 1\nK\n", "1 1\nC\n", "1 2\nK.\n", "0 1\n"].map(String::from);
            [[(60, 60), (61, 1), (1, 61), (60, 1)].map(kitten), tiny].concat()
        }
        "fishy" => [(8, 8, 0), (8, 8, 7), (8, 8, 8), (8, 8, 9), (9, 8, 1), (8, 9, 1), (0, 0, 0)]
            .map(fishy)
            .into(),
        _ => vec![
            format!("2\n{}{}", column(999_999), column(1)),
            format!("2\n{}{}", column(999_999), column(2)),
            "0\n".into(),
            strength("1000000000000000000"),
            strength("1000000000000000001"),
            strength("18446744073709551617"),
        ],
    }
}

#[test]
#[ignore = "needs g++"]
fn the_input_validator_agrees_with_validate() {
    let pieces = "| |\n|\r|\t|\0|0|1|2|8|9|61|-|+|.|#|C|K|@|k|\u{FEFF}|18446744073709551616";
    for (puzzle, rules) in
        [("kitten", ""), ("fishy", ""), ("fishy", "origin=1"), ("colonizers", "")]
    {
        let contest = contest(puzzle, rules);
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let validator = Program::build(&contest, "input_validators");
        let mut inputs = Vec::from_iter(near_limits(puzzle).into_iter().map(String::into_bytes));
        for valid in contest.test_inputs(1, 40, 30) {
            inputs.extend((0..15).map(|_| mutated(&valid.text, pieces, &mut random)));
            inputs.push(valid.text.into());
        }
        let mut invalid = 0;
        for input in &inputs {
            let verdict = contest.validate("input", input);
            let code = validator.run(&[], input).status.code();
            let shown = input.escape_ascii();
            assert_eq!(code, Some(if verdict.is_ok() { 42 } else { 43 }), "{verdict:?}: {shown}");
            invalid += usize::from(verdict.is_err());
        }
        assert!((300..inputs.len() - 50).contains(&invalid), "{puzzle}: {invalid} are invalid");
    }
}

/// Random moves, among them many that win by a longer way than the solver's.
fn wandering(input: &str, rules: &str, random: &mut ChaCha8Rng) -> String {
    let options = pairs(rules).fold(ReadOptions::new(), |all, rule| all.rule(rule.0, rule.1));
    let level = outwit::read_with(input.as_bytes(), &options, &Budget::new()).next();
    let level = level.unwrap().unwrap();
    let mut moves = Vec::new();
    for _ in 0..60 {
        moves.push(*level.moves().choose(random).unwrap());
        match level.check(&moves).ending {
            Ending::Unfinished => {}
            Ending::Illegal => drop(moves.pop()),
            _ => break,
        }
    }
    format!("Yes\n{}\n", Move::spell(&moves))
}

#[test]
#[ignore = "needs g++"]
fn the_output_validator_agrees_with_the_checker() {
    let pieces =
        "| |\n|\r\n|\t|\x0B|\x0C|\0|,|U|d|L|r|W|X|RL|Yes| no |\u{FEFF}|\u{A0}| unobtanium ";
    for (puzzle, rules) in [VARIANTS[0], VARIANTS[1], ("fishy", ""), ("colonizers", "")] {
        let contest = contest(puzzle, rules);
        let mut random = ChaCha8Rng::seed_from_u64(2);
        let validator = Program::build(&contest, "output_validators");
        let mut counts = [0; 3];
        for solved in contest.test_inputs(2, 50, 30) {
            let input = &solved.text;
            let answer = solved.expected.output();
            let mut outputs = Vec::from_iter((0..8).map(|_| mutated(answer, pieces, &mut random)));
            let others = [answer, &answer.to_lowercase(), "", "Yes", "No", "UNOBTAINABLE"];
            outputs.extend(others.map(Vec::from));
            let wanderings = 0..if puzzle == "kitten" { 4 } else { 0 };
            outputs.extend(wanderings.map(|_| wandering(input, rules, &mut random).into()));
            for output in outputs {
                let verdict = solved.expected.grade(&output);
                let code = validator.grade(input, answer, &output);
                let shown = output.escape_ascii();
                assert_eq!(code, if verdict.is_ok() { 42 } else { 43 }, "{input}{shown}");
                let is_wrong = matches!(verdict, Err(Rejection::Wrong(_)));
                counts[usize::from(verdict.is_err()) + usize::from(is_wrong)] += 1;
            }
        }
        assert!(counts.iter().all(|&count| count >= 10), "{puzzle}: {counts:?}");
    }
}

#[test]
#[ignore = "needs g++"]
fn the_output_validator_keeps_the_limits_and_blames_the_jury() {
    let contest = contest("kitten", "");
    let validator = Program::build(&contest, "output_validators");
    let pacing = |rounds| format!("Yes\n{}RR\n", "RL".repeat(rounds));
    let padded = |bytes: usize| format!("Yes\nRR{}", " ".repeat(bytes - 6));
    let longest = (16 << 20) + 2 * "Yes\nRR\n".len();
    for (input, output, code) in [
        ("1 3\nC.K\n", pacing(49_999), 42),
        ("1 3\nC.K\n", pacing(50_000), 43),
        ("1 3\nC.K\n", padded(longest), 42),
        ("1 3\nC.K\n", padded(longest + 1), 43),
        ("1 1\nK\n", "Yes".into(), 42),
        ("1 1\nK\n", "Yes ,".into(), 43),
        ("1 1\nK\n", "No".into(), 43),
    ] {
        let expected = contest.solve("input", input, &Budget::new()).unwrap();
        assert_eq!(expected.grade(output.as_bytes()).is_ok(), code == 42);
        assert_eq!(validator.grade(input, expected.output(), output), code);
    }
    let feedback = |name| fs::read_to_string(validator.0.path().join(name)).unwrap();
    assert_eq!(validator.grade("1 3\nC.K\n", "Yes\nRR\n", "Yes RU"), 43);
    assert!(feedback("judgemessage.txt").contains("move 2 goes into a wall or off the board"));
    for answer in ["No\n", "Yes\nR\n", ""] {
        assert_eq!(validator.grade("1 3\nC.K\n", answer, "Yes RR"), 3);
        assert!(feedback("judgeerror.txt").starts_with("the jury's answer"));
    }
}

#[test]
#[ignore = "needs g++"]
fn the_accepted_submission_gives_outwits_answers() {
    for (puzzle, rules) in VARIANTS {
        let contest = contest(puzzle, rules);
        let solution = Program::build(&contest, "submissions/accepted");
        for solved in contest.test_inputs(3, 120, 100) {
            let run = solution.run(&[], &solved.text);
            assert!(run.status.success(), "{rules}: {}", solved.text);
            assert_eq!(solved.expected.grade(&run.stdout), Ok(()), "{rules}: {}", solved.text);
        }
    }
}
