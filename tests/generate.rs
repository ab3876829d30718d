//! `outwit generate`, with each level checked by the other commands.

pub mod common;

use std::fs;

use common::{Run, outwit, with_enough_time};
use serde_json::Value;

fn generate(flags: &str) -> Run {
    let words = ["generate", "--seed", "1"].into_iter().chain(flags.split_whitespace());
    outwit(&words.collect::<Vec<_>>(), "")
}

fn levels(flags: &str) -> Vec<Value> {
    let run = generate(&format!("{flags} --format json"));
    assert_eq!(run.code, 0, "{flags}: {run:?}");
    run.json_lines()
}

fn text(level: &Value) -> &str {
    level["text"].as_str().unwrap()
}

fn analyze(text: &str) -> Value {
    outwit(&["analyze", "-", "--json", "--engine", "plain"], text).json()
}

#[test]
fn levels_have_the_length_and_the_one_solution_that_were_ordered() {
    for (flags, least, most) in [
        ("kitten --size 8x8", 25, 30),
        ("kitten --size 6x9 --rule wait=yes", 15, 20),
        ("maze --size 6x6", 35, 40),
        ("sokoban --size 7x7 --pieces 2", 25, 30),
        ("fishy --size 5x5", 5, 6),
        ("colonizers --size 3x3", 9, 12),
    ] {
        let made =
            levels(&format!("{flags} --unique --count 3 --min-length {least} --max-length {most}"));
        assert_eq!(made.len(), 3);
        for level in made {
            let figures = analyze(text(&level));
            assert!((least..=most).contains(&figures["length"].as_u64().unwrap()), "{level}");
            assert_eq!(figures["shortest_count"], "1", "{level}");
            for field in ["puzzle", "length", "shortest_count"] {
                assert_eq!(level[field], figures[field]);
            }
            let moves = level["moves"].as_str().unwrap();
            assert_eq!(outwit(&["check", "-", moves], text(&level)).code, 0, "{level}");
        }
    }
}

#[test]
fn unsolvable_levels_have_no_solution() {
    for puzzle in ["kitten", "maze", "fishy", "colonizers", "sokoban"] {
        let run = generate(&format!("{puzzle} --unsolvable --count 3"));
        let solved = outwit(&["solve", "-", "--json", "--engine", "plain"], run.stdout);
        assert_eq!(solved.json_lines().len(), 3);
        assert!(solved.json_lines().iter().all(|line| line["verdict"] == "unsolvable"));
    }
}

#[test]
fn the_shortest_walk_to_the_goal_loses() {
    for (flags, pursuer) in [("kitten --min-length 12", '@'), ("maze --min-length 12", 'M')] {
        for level in levels(&format!("{flags} --count 4")) {
            let alone = analyze(&text(&level).replace(pursuer, "."));
            assert!(alone["length"].as_u64().unwrap() < level["length"].as_u64().unwrap());
        }
    }
}

#[test]
fn a_huge_sokoban_level_does_not_start_solved() {
    for level in levels("sokoban --size 100x100 --count 3") {
        assert!(level["length"].as_u64() > Some(0), "{level}");
    }
}

#[test]
fn every_piece_of_a_maze_changes_the_answer() {
    for level in levels("maze --size 5x5 --pieces MSKO --min-length 15 --count 2") {
        for piece in ['M', 'S', 'K', 'O'] {
            assert_eq!(text(&level).matches(piece).count(), 1);
            let without = analyze(&text(&level).replace(piece, "."));
            assert_ne!(without["length"], level["length"], "{piece} in {level}");
        }
        assert_eq!(text(&level).matches(['=', ':']).count(), 1);
    }
}

#[test]
fn a_colonizers_level_needs_a_detour() {
    for level in levels("colonizers --min-length 2 --count 5") {
        let places = text(&level).lines().last().unwrap().split(' ');
        let places: Vec<u64> = places.map(|number| number.parse().unwrap()).collect();
        let direct = places[0].abs_diff(places[2]) + places[1].abs_diff(places[3]);
        assert!(level["length"].as_u64().unwrap() > direct, "{level}");
    }
}

#[test]
fn no_level_is_a_mirror_image_of_another() {
    // Only `CK.`, `C.K`, `.CK`, `CK#`, `#CK` and their mirror images can be won.
    let run = generate("kitten --size 1x3 --count 6 --format json");
    let rows = run.json_lines().into_iter().map(|level| text(&level)[4..7].to_owned());
    let mut rows: Vec<String> =
        rows.map(|row| row.clone().max(row.chars().rev().collect())).collect();
    let made = rows.len();
    rows.sort();
    rows.dedup();
    assert!(made >= 3 && rows.len() == made, "{run:?}");
    assert_eq!(run.code, 3);
    assert!(run.stderr.contains("no more such levels"), "{run:?}");
}

#[test]
fn a_seed_gives_the_same_levels_at_any_thread_count() {
    for flags in ["kitten --min-length 20", "maze --pieces MO", "fishy --unique", "colonizers"] {
        let [one, five] = [1, 5].map(|n| generate(&format!("{flags} --count 6 --threads {n}")));
        assert_eq!((one.code, one.stdout), (0, five.stdout));
    }
}

/// Wherever this test runs.
#[test]
fn a_seed_gives_the_same_level_on_any_platform() {
    assert_eq!(
        generate("kitten --size 4x6 --min-length 10 --format contest").stdout,
        "4 6\n.#..#.\n.C#.##\n.##...\n...K#@\n"
    );
}

#[test]
fn flags_that_no_level_meets_are_refused_with_the_reason() {
    for (flags, reason) in [
        ("colonizers --size 9x9 --unique", "NP-hard"),
        ("colonizers --size 9x9 --min-length 5", "NP-hard"),
        ("kitten --size 2x2 --min-length 500", "more than 9 moves"),
        ("kitten --min-length 9 --max-length 8", "no length"),
        ("kitten --pieces M", "no choice of pieces"),
        ("maze --pieces MQ", "'Q'"),
        ("maze --size 1x2", "no room"),
        ("sokoban --size 4x4", "no room"),
        ("sokoban --pieces M", "number of boxes"),
        ("maze --format contest", "no contest"),
        ("fishy --size 4x5", "square"),
        ("fishy --size 65x65", "at most 64"),
        ("kitten -o no/such/folder.txt", "no folder"),
    ] {
        let run = generate(flags);
        assert!(run.code == 2 && run.stderr.contains(reason), "{flags}: {run:?}");
    }
}

#[test]
fn contest_tests_are_valid_and_numbered_on() {
    for puzzle in ["kitten", "fishy", "colonizers"] {
        let folder = tempfile::tempdir().unwrap();
        for kind in ["--min-length=3", "--unsolvable"] {
            let path = folder.path().to_str().unwrap();
            let flags = ["generate", puzzle, kind, "--seed=1", "--count=2", "--format=contest"];
            assert_eq!(outwit(&[&flags[..], &["-o", path]].concat(), "").code, 0);
        }
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 8);
        for number in 1..=4 {
            let read = |end| fs::read_to_string(folder.path().join(format!("0{number}.{end}")));
            let input = read("in").unwrap();
            assert_eq!(outwit(&["validate", puzzle], &input).code, 0, "{input}");
            assert_eq!(outwit(&["judge", puzzle], &input).stdout, read("ans").unwrap());
        }
    }
}

#[test]
fn a_contest_input_past_the_limits_comes_with_a_warning() {
    let warns = |size| generate(&format!("kitten --format contest --size {size}")).stderr;
    assert!(warns("2x61").contains("past the contest's limits"));
    assert_eq!(warns("2x60"), "");
}

#[test]
fn a_time_limit_keeps_what_was_found_and_spoils_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("levels.txt");
    let run = |flag, seconds: &str| {
        let words =
            ["generate", "maze", flag, "--time-limit", seconds, "-o", file.to_str().unwrap()];
        assert_eq!(outwit(&words, "").code, 3);
        fs::read_to_string(&file).ok()
    };
    let some = with_enough_time(|seconds| run("--count=100000000", seconds));
    assert_eq!(outwit(&["solve", "-"], &some).code, 0);
    assert_eq!(run("--min-length=1000", "0.5"), Some(some));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn the_search_for_the_hardest_ends_at_the_greatest_length_allowed() {
    let made = with_enough_time(|seconds| {
        let flags = "maze --size 5x5 --hardest --max-length 40 --format json";
        let made = generate(&format!("{flags} --time-limit {seconds}")).json_lines();
        made.into_iter().find(|level| level["length"].as_u64() >= Some(40))
    });
    assert_eq!(analyze(text(&made))["length"], 40);
}

#[test]
fn too_few_of_the_hardest_levels_is_a_shortfall() {
    let run = with_enough_time(|seconds| {
        let flags = format!("kitten --size 2x3 --hardest --count 500 --time-limit {seconds}");
        Some(generate(&flags)).filter(|run| !run.stdout.is_empty())
    });
    assert!(run.code == 3 && run.stderr.contains(" of 500 levels"), "{run:?}");
    assert_eq!(outwit(&["solve", "-"], run.stdout).code, 0);
}

#[test]
fn the_search_for_the_hardest_finds_a_level_where_none_is_flawless() {
    for size in ["1x3", "200x200"] {
        let made = with_enough_time(|seconds| {
            let flags =
                format!("kitten --size {size} --hardest --format json --time-limit {seconds}");
            Some(generate(&flags)).filter(|run| run.code == 0).map(|run| run.json())
        });
        let moves = made["moves"].as_str().unwrap();
        assert_eq!(outwit(&["check", "-", moves], text(&made)).code, 0);
    }
}

fn generate_to(flags: &str, path: &std::path::Path) -> Run {
    let words = ["generate", "--seed", "1", "-o", path.to_str().unwrap()];
    outwit(&words.into_iter().chain(flags.split_whitespace()).collect::<Vec<_>>(), "")
}

#[test]
fn a_folder_gains_only_tests_that_it_lacks() {
    for puzzle in ["kitten", "fishy", "colonizers"] {
        let [twice, once] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let add =
            |count, path| generate_to(&format!("{puzzle} --format contest --count {count}"), path);
        assert_eq!((add(3, twice.path()).code, add(6, once.path()).code), (0, 0));
        let again = add(3, twice.path());
        assert!(again.code == 0 && again.stderr.contains("skipped 3 tests"), "{again:?}");
        assert_eq!(fs::read_dir(&twice).unwrap().count(), 12);
        for name in (1..=6).map(|number| format!("0{number}.in")) {
            let [ours, theirs] = [&twice, &once].map(|folder| fs::read(folder.path().join(&name)));
            assert_eq!(ours.unwrap(), theirs.unwrap());
        }
    }
}

#[test]
fn a_folder_that_has_every_level_in_a_mirror_gains_none() {
    let folder = tempfile::tempdir().unwrap();
    for (name, input) in [("a.in", "1 2\r\nKC\r\n"), ("b.in", "2 1\nC\nK\n"), ("c.in", "junk")] {
        fs::write(folder.path().join(name), input).unwrap();
    }
    let run = generate_to("kitten --size 1x2 --format contest", folder.path());
    assert!(run.code == 3 && run.stderr.contains("skipped 1 test that"), "{run:?}");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn the_largest_boards_stop_at_a_limit() {
    for (flags, limit) in [
        ("colonizers --size 4096 --memory-limit 64M", "memory"),
        ("colonizers --size 4096 --memory-limit 160M", "memory"),
        ("colonizers --size 4096 --count 1000000 --time-limit 0.01", "time"),
        ("kitten --size 4096 --memory-limit 12M", "memory"),
        ("kitten --size 4096 --min-length 9 --memory-limit 64M", "memory"),
        ("maze --size 64 --memory-limit 8M", "memory"),
    ] {
        let run = generate(flags);
        assert!(run.code == 3 && run.stderr.contains(limit), "{flags}: {}", run.stderr);
    }
}

#[test]
fn levels_that_wait_to_be_saved_count_as_memory_and_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("levels.txt");
    let run = generate_to("colonizers --size 12 --count 100000 --memory-limit 1M", &file);
    assert!(run.code == 3 && run.stderr.contains("memory"), "{run:?}");
    assert!((1 << 17..1 << 20).contains(&file.metadata().unwrap().len()));
}

#[cfg(unix)]
#[test]
fn a_signal_keeps_what_was_found() {
    use rustix::process::{Pid, Signal, kill_process};
    use std::io::{BufRead, BufReader, Read};
    use std::process::{Command, Stdio};

    for signals in [&[Signal::INT][..], &[Signal::TERM, Signal::TERM]] {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(common::OUTWIT);
        command.args("generate kitten --size 2x61 --count 100000000 --seed 1".split(' '));
        command.args(["--format", "contest", "-o"]).arg(folder.path());
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        // The warning about the contest's limits shows that there is a level.
        let (mut stderr, mut notes) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        stderr.read_line(&mut notes).unwrap();
        signals.iter().for_each(|&signal| kill_process(Pid::from_child(&child), signal).unwrap());
        stderr.read_to_string(&mut notes).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(3), "{notes}");
        assert!(notes.contains("wrote test"), "{notes}");
    }
}
