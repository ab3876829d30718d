//! Control characters in what a command reads never reach the terminal, and are kept in a file.

#![cfg(target_os = "linux")]

pub mod common;

use std::fs;
use std::process::{Command, Stdio};

use common::terminal::Terminal;
use common::{OUTWIT, outwit};
use serde_json::json;

/// Sets the window's title, hides text, and has a C1 control and a DEL. outwit prints none of these.
const CODES: [&str; 5] = ["\x1b]0;", "\x07", "\x1b[8m", "\u{9b}", "\x7f"];

/// A game with control characters wherever it can have them. The wall and the crate are written as
/// two of them, so the level is another if they are replaced.
fn game() -> String {
    let codes = CODES.concat();
    include_str!("cases/escape-title.txt")
        .replace("noaction", &format!("author {codes}\n{codes} 1\nnoaction\n({codes})"))
        .replace("Wall #", "Wall \x07")
        .replace("Crate *", "Crate \x7f")
        .replace("COLLISIONLAYERS\n", &format!("{codes}\n\nCOLLISIONLAYERS\n"))
        .replace(
            "> Crate ]\n",
            &format!("> Crate ] message {codes}\n[ Mark Wall ] -> [ Mark ] ({codes})\n"),
        )
        .replace("on Mark\n", &format!("on Mark ({codes})\n"))
        .lines()
        .map(|line| match line.ends_with('#') {
            true => line.replace('#', "\x07").replace('*', "\x7f") + "\n",
            false => format!("{line}\n"),
        })
        .collect()
}

/// Files of each kind, sound and faulty.
fn files() -> Vec<String> {
    let codes = CODES.concat();
    let board = "#####\n#@$.#\n#####";
    vec![
        game(),
        game().replace("all Crate on Mark", "no Crate"),
        game().replace("[ > Player", &format!("[ > {codes}")),
        format!("title: {codes}\n; {codes}\nC..\n.#K\n"),
        format!("title: {codes}\nC{codes}K\n"),
        format!("puzzle: {codes}\nC.K\n"),
        format!("wait: {codes}\nC.K\n"),
        format!("Note {codes}\n\n; {codes}\n{board}\nTitle: {codes}\nAuthor: {codes}\n"),
        format!("{board}\n\n#####\n#@{codes}$.#\n#####\n"),
        "<SokobanLevels><Title>\u{9b}\x7f</Title><LevelCollection><Level Id=\"&#x9b;&#x7f;\">\
         <L>#####</L><L>#@$.#</L><L>#####</L></Level></LevelCollection></SokobanLevels>"
            .into(),
        json!({"id": codes, "text": format!("title: {codes}\nC.K"), "moves": codes}).to_string(),
        json!({"id": [codes], "text": codes, "puzzle": codes, "moves": "R"}).to_string(),
    ]
}

/// Runs each line on a terminal, beside a file of `text`. A `%` stands for the codes, and the
/// file's name is just those. Gives the lines that let a code through.
fn leaks(lines: &[&str], text: &str) -> Vec<String> {
    let (folder, codes) = (tempfile::tempdir().unwrap(), CODES.concat());
    fs::write(folder.path().join(&codes), text).unwrap();
    let leak = |line: &&str| {
        let mut command = Command::new(OUTWIT);
        command.args(line.split(' ').map(|word| word.replace('%', &codes))).current_dir(&folder);
        command.stdin(Stdio::from(fs::File::open(folder.path().join(&codes)).unwrap()));
        let (terminal, mut child) = Terminal::start(command);
        let shown = terminal.rest();
        assert!(child.wait().unwrap().code().is_some_and(|code| code != 101), "{line}: {shown}");
        assert!(!shown.is_empty(), "{line}");
        let leaked = shown.lines().find(|shown| CODES.iter().any(|code| shown.contains(code)));
        leaked.map(|shown| format!("{line}: {shown:?}"))
    };
    lines.iter().filter_map(leak).collect()
}

#[test]
fn no_code_in_a_file_reaches_the_terminal() {
    let lines = [
        "solve % --level 1",
        "solve % --level 1 --json",
        "solve % --max-states 1000 --format sok",
        "analyze % --level 1",
        "analyze % --level 1 --json",
        "check % --level 1 UR",
        "check % --level 1 UR --json",
        "check % --level 1 @%",
        "check --batch %",
        "show % --level 1 --still",
        "show % --level 1 --speed 100",
        "show % --level 1 --storyboard",
        "show % --level 1 -o %.svg",
        "report % --level 1 -o %.html",
        "report % --level 1 --json",
        "simplify % --level 1",
        "simplify % --level 1 -o /dev/stdout",
        "generate --from % --level 1 --seed 1 --time-limit 2",
        "generate --from % --level 1 --seed 1 --time-limit 2 -o /dev/stdout",
        "generate --from % --level 1 --seed 1 --time-limit 2 -o %.txt",
        "generate --from % --level 1 --seed 1 --time-limit 2 --format json",
        "generate --from % --level 1 --vary %",
        "judge kitten",
        "validate kitten",
        "checker testlib kitten % % %",
    ];
    assert_eq!(Vec::from_iter(files().iter().flat_map(|text| leaks(&lines, text))), [""; 0]);
}

#[test]
fn no_code_in_an_argument_or_a_programs_output_reaches_the_terminal() {
    let lines = [
        "%",
        "solve --%",
        "solve % --level %",
        "solve % --rule %=%",
        "solve % --rule wait=%",
        "solve missing%",
        "solve missing% --json",
        "check % %",
        "check % % --json",
        "play % --level 2",
        "simplify % -o %",
        "simplify % -o missing%/%",
        "generate maze --pieces %",
        "generate kitten --format contest -o tests%",
        "checker testlib kitten % % % missing%/%",
        "stress kitten -- missing%",
        "stress kitten --runs 1 -- echo %",
        "stress kitten --runs 1 -- sh -c echo\t\"$0\">&2 %",
    ];
    assert_eq!(leaks(&lines, "1 3\nC.K\n"), [""; 0]);
}

#[test]
fn a_level_that_goes_to_a_pipe_is_whole() {
    let solve = |text: &str| outwit(&["solve", "-", "--level", "1", "--json"], text).json();
    let simplified = outwit(&["simplify", "-", "--level", "1"], game()).stdout;
    assert!(solve(&game())["length"].is_u64());
    assert_eq!(solve(&simplified)["length"], solve(&game())["length"]);
    let varied = outwit(&["generate", "--from", "-", "--level", "1", "--seed", "1"], game()).stdout;
    assert_eq!(solve(&varied)["verdict"], "solved");
    let preamble = game().split_once("LEVELS").unwrap().0.to_owned();
    assert!(simplified.starts_with(&preamble) && varied.starts_with(&preamble));
}

#[test]
fn json_keeps_the_codes_as_escapes() {
    let line = json!({"id": CODES.concat(), "text": "C.K", "moves": "RR"});
    let run = outwit(&["check", "--batch", "-"], line.to_string());
    assert!(!run.stdout.trim_end().contains(char::is_control), "{run:?}");
    assert_eq!(run.json()["id"], line["id"]);
}
