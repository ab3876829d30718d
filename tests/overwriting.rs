//! No command writes over a file that it reads.

pub mod common;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

const LEVELS: &str = "C..K\n===\nC.K\n";
const CONTEST_INPUT: &str = "1 3\nC.K\n";

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::create_dir(folder.path("sub")).unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path(name), text).unwrap());
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` may end in `< FILE`.
    fn run(&self, line: &str) -> Output {
        let (words, stdin) = match line.split_once(" < ") {
            Some((words, name)) => (words, File::open(self.path(name)).unwrap().into()),
            None => (line, Stdio::null()),
        };
        let mut command = Command::new(common::OUTWIT);
        command.args(words.split(' ')).current_dir(&self.0).stdin(stdin).output().unwrap()
    }

    /// The refusal must be all that is printed, since it comes before any work.
    #[track_caller]
    fn assert_refused(&self, line: &str, code: i32, victim: &str) {
        let (before, run) = (self.read(victim), self.run(line));
        let errors = String::from_utf8_lossy(&run.stderr);
        assert!(self.read(victim) == before, "`{line}` changed {victim}");
        assert_eq!((run.status.code(), errors.lines().count()), (Some(code), 1), "{line}: {run:?}");
        assert!(errors.contains("destroy the input") && run.stdout.is_empty(), "{line}: {run:?}");
    }
}

#[test]
fn an_output_is_refused_under_any_name_of_an_input() {
    let folder = Folder::with(&[("in.html", LEVELS), ("other", "C.K")]);
    let mut names = vec!["in.html", "./in.html", "sub/../in.html", "hard.html"];
    fs::hard_link(folder.path("in.html"), folder.path("hard.html")).unwrap();
    #[cfg(unix)]
    for (target, link, name) in [("in.html", "soft.html", "soft.html"), (".", "dir", "dir/in.html")]
    {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
        names.push(name);
    }
    let commands = [
        "simplify --level 2",
        "show --level 2",
        "report",
        "report other missing",
        "generate --level 2 --from",
        "generate --level 2 --format json --from",
        "generate --level 2 --format contest --from",
    ];
    for command in commands {
        for name in &names {
            folder.assert_refused(&format!("{command} in.html -o {name}"), 2, "in.html");
            folder.assert_refused(&format!("{command} {name} -o in.html"), 2, "in.html");
            folder.assert_refused(&format!("{command} - -o {name} < in.html"), 2, "in.html");
        }
    }
}

#[test]
fn a_file_of_moves_is_an_input() {
    let folder = Folder::with(&[("level", "C.K"), ("moves.svg", "RR")]);
    folder.assert_refused("show level @moves.svg -o moves.svg", 2, "moves.svg");
    folder.assert_refused("show level @- -o moves.svg < moves.svg", 2, "moves.svg");
}

#[test]
fn the_contest_commands_refuse_with_the_jurys_fault() {
    let answer = "Yes\nRR\n";
    let [message, error] = ["sub/judgemessage.txt", "sub/judgeerror.txt"];
    let files = ["out", "ans", message, error].map(|name| (name, answer));
    let folder = Folder::with(&[&files[..], &[("in", CONTEST_INPUT)]].concat());
    for file in ["in", "out", "ans"] {
        folder.assert_refused(&format!("checker testlib kitten in out ans {file}"), 3, file);
    }
    for file in [message, error] {
        folder.assert_refused(&format!("checker kattis kitten in {file} sub < out"), 3, file);
        folder.assert_refused(&format!("checker kattis kitten in ans sub < {file}"), 3, file);
    }
    for flag in ["testOverviewLogFileName", "testMarkupFileName", "testCaseFileName"] {
        folder.assert_refused(&format!("validate kitten --testCase 1 --{flag} in < in"), 3, "in");
    }
}

#[test]
fn a_folder_of_tests_keeps_the_input_that_it_holds() {
    let folder = Folder::with(&[("sub/01.in", "C...\n....\n...K\n")]);
    let generate = |from| folder.run(&format!("generate --from {from} --format contest -o sub"));
    let level = folder.read("sub/01.in");
    assert!(generate("sub/01.in").status.success());
    assert!(folder.read("sub/01.in") == level && folder.path("sub/02.in").exists());

    // The numbering doesn't count a name as long as the second, and so comes to it next.
    for name in ["sub/4294967295.in", "sub/4294967296.in"] {
        fs::write(folder.path(name), &level).unwrap();
    }
    assert_eq!(generate("sub/4294967296.in").status.code(), Some(2));
    assert_eq!(folder.read("sub/4294967296.in"), level);
}

#[test]
fn any_other_file_is_replaced() {
    let folder = Folder::with(&[("level", "C.#\n..K"), ("copy", "C.#\n..K"), ("unread", "notes")]);
    for (line, output) in
        [("simplify level -o copy", "copy"), ("simplify level -o unread < unread", "unread")]
    {
        assert!(folder.run(line).status.success(), "{line}");
        assert_eq!(folder.read(output), "puzzle: kitten\n2 3\nC..\n..K\n");
    }
}

#[test]
fn a_report_that_read_no_level_leaves_an_older_page_alone() {
    let folder = Folder::with(&[("page.html", "older"), ("faulty", "C?K"), ("level", "C.K")]);
    for inputs in ["missing", "faulty", "missing faulty", "level --level 2"] {
        let run = folder.run(&format!("report {inputs} -o page.html"));
        assert!(run.status.code() == Some(2) && folder.read("page.html") == "older", "{run:?}");
    }
    assert_eq!(folder.run("report faulty level -o page.html").status.code(), Some(2));
    assert!(folder.read("page.html").contains("</html>"));
}
