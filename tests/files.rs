//! Level files as people save them, and as they get them wrong.

use outwit::{Fault, Level};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const KITTEN: &str = "4 6\n..C...\n##....\n.#...K\n..@...\n";
const FISHY: &str = "3 1\n1 1\n111\n000\n000\n010\n000\n000\n";
const COLONIZERS: &str = "1\n2 3\n2 1 1\n1 1 4\n1 1 2 3\n";
const MAZE: &str = "+-+-+-+\n|T .=K|\n+ +-+:+\n|E M O|\n+-+-+-+\n";
const CLEAN: [&str; 4] = [KITTEN, FISHY, COLONIZERS, MAZE];

fn read(contents: impl AsRef<[u8]>) -> Vec<Result<Level, Fault>> {
    let fault = |error: outwit::Error| error.faults().next().unwrap().clone();
    outwit::read(contents).map(|level| level.map_err(fault)).collect()
}

/// The only level of a file, written out.
#[track_caller]
fn written(contents: impl AsRef<[u8]>) -> String {
    match &read(&contents)[..] {
        [Ok(level)] => level.to_string(),
        levels => panic!("{levels:?} from {:?}", String::from_utf8_lossy(contents.as_ref())),
    }
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn every_way_of_saving_gives_the_same_level() {
    for clean in CLEAN {
        let utf16 =
            |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        let ansi = clean.bytes().map(|byte| if byte == b' ' { 0xA0 } else { byte });
        let marked = format!("\u{FEFF}{clean}");
        let variants: [Vec<u8>; _] = [
            clean.replace('\n', "\r\n").into(),
            clean.replace('\n', "\r").into(),
            clean.replace('\n', "  \n\n").into(),
            clean.replace(' ', "\u{A0}").into(),
            clean.trim_end().into(),
            clean.to_lowercase().into(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            marked.into(),
            ansi.collect(),
            each_line(clean, |line| format!("    {line}")).into(),
            each_line(clean, |line| format!("\t{line}\n; a comment")).into(),
            format!("```text\n{clean}```\n").into(),
            format!("===\n\n===\nNOTE: free text, with: colons\n{clean}===\n").into(),
        ];
        for variant in variants {
            assert_eq!(written(variant), written(clean));
        }
    }
}

#[test]
fn every_way_of_typing_gives_the_same_level() {
    let spaced = |line: &str| match line.contains(' ') {
        true => line.to_owned(),
        false => line.chars().map(String::from).collect::<Vec<_>>().join(" "),
    };
    let mut pairs = vec![
        (KITTEN, KITTEN.replace("4 6\n", "")),
        (KITTEN, each_line(KITTEN, spaced)),
        (FISHY, each_line(FISHY, spaced)),
        (FISHY, "3 1\n1 1\nO*#\n...\n...\n.o.\n...\n0.0\n".into()),
        (COLONIZERS, COLONIZERS[2..].into()),
        (MAZE, "#######\n#* .=K#\n# ###:#\nX  M O#\n#######\n".into()),
    ];
    for clean in [FISHY, COLONIZERS] {
        for gap in ["\t", ",", ";", ", "] {
            let sheet = each_line(clean, |line| spaced(line).replace(' ', gap) + gap + gap);
            pairs.push((clean, sheet + &gap.repeat(3)));
        }
    }
    for (clean, typed) in pairs {
        assert_eq!(written(typed), written(clean));
    }
}

#[test]
fn the_shape_tells_two_columns_of_colonizers_from_two_days_of_fishy() {
    let name = |text| read(text)[0].as_ref().unwrap().puzzle_name().to_owned();
    assert_eq!(name("2 2\n1 1\n1 0\n1 1 2 2\n"), "colonizers");
    assert_eq!(name("2 2\n1 1\n1 0\n0 1\n0 0\n0 0\n"), "fishy");
    assert_eq!(name("###\nC.K\n"), "kitten");
    assert_eq!(name("K"), "kitten");
}

#[test]
fn only_the_puzzle_carries_over() {
    let levels = read(
        "puzzle: kitten\ntitle: So near\nwait: yes\n\nC.K\n===\nMonday puzzle\nK.C\n===\n1 1\n5\n1 1 1 1",
    );
    let [Ok(first), Ok(second), Err(third)] = &levels[..] else { panic!("{levels:?}") };
    assert_eq!(first.to_string(), "puzzle: kitten\ntitle: So near\nwait: yes\n1 3\nC.K\n");
    assert_eq!(second.to_string(), "puzzle: kitten\ntitle: Monday puzzle\n1 3\nK.C\n");
    assert_eq!(third.line(), 11);
    assert!(written("Wait for it\nCK\n").contains("title: Wait for it"));
}

#[test]
fn faults_name_their_place_and_cause() {
    let faults = [
        ("", "1:1: there is no level"),
        ("C..\n.K\n", "2:3: this row has 2 cells, but it should have 3"),
        ("C.C\n..K\n", "1:3: a second cat: the first is at 1,1"),
        ("..x.\nC..K\n", "1:3: 'X' is none of"),
        (".K\n", "1:1: the board has no cat"),
        ("3 2\nC.\n.K\n", "3:3: the level ends before row 3 of 3"),
        ("1 2\nCK\n..\n", "3:1: the level should have ended"),
        ("4097 1\nC\nK\n", "1:1: the board is 4097×1, outside the limits"),
        ("dog-step: 3\nCK\n", "1:1: kitten has no key `dog-step`; the nearest is `dog-steps`"),
        ("dog-steps: 9\nCK\n", "1:12: `dog-steps` is 1 to 8, not `9`"),
        ("wait: yes\nwait: no\nCK\n", "2:7: `wait` is given twice"),
        ("puzzle: kiten\nCK\n", "1:9: there is no puzzle `kiten`; the nearest is `kitten`"),
        ("puzzle: kitten\nwait yes\nCK\n", "2:1: this looks like an option"),
        (
            "wait=yes\nCK\n",
            "1:1: this looks like an option, but isn't written as `key: value` (write `wait: yes`",
        ),
        (
            "Dog steps: 1\nCK\n",
            "1:1: this looks like an option, but isn't written as `key: value` (write `dog-steps: 1`",
        ),
        ("mine free\n1 1\n1\n1 1 1 1\n", "1:1: this looks like an option"),
        (
            "```\nC.K\n```\n\n```\n..@\n```\n",
            "6:1: the level should have ended with its closing fence",
        ),
        ("1\n1;3\n1\u{A0}000;2\n1;2;1;3\n", "3:1: this cell could be one number or two"),
        (
            "OBJECTS\nBackground\nred\nLEGEND\nSOUNDS\n",
            "5:1: the COLLISIONLAYERS section is missing",
        ),
        ("CK\nwait: yes\n", "2:1: a header line can't come after"),
        ("#####\n#C.T#\n#####\n", "1:1: this could be kitten"),
        (
            "2 1\n2 2\n00\n00\n00\n00\n",
            "2:1: the urchin is off the board: rows and columns go from 0 to 1 (if the file counts from 1, use the header `origin: 1`)",
        ),
        ("2 1\n0 0\n00\n02\n00\n00\n", "4:2: '2' is neither a fish"),
        ("65 1\n0 0\n0\n", "1:1: the board's side is 65"),
        ("1 2\n1 -2\n1 1 1 2\n", "2:3: `-2` is negative"),
        ("1 2\n1 2.5\n1 1 1 2\n", "2:3: `2.5` is not a whole number"),
        ("1\n1 2\n1,000 2\n1 1 1 2\n", "3:1: `1,000` is not a whole number"),
        ("1\n1,3\n1,,2,3\n1,1,1,2\n", "3:3: a cell is empty"),
        ("1\n1\t2\n\t1\t2\n1\t1\t1\t2\n", "3:2: a cell is empty"),
        ("1 2\n1 1000000000000000001\n1 1 1 2\n", "2:3: `1000000000000000001` is too large"),
        ("1 2\n1 2\n1 1 1 3\n", "3:7: the mine is off the board: columns go from 1 to 2"),
        ("1\n1 4\n1 1 1 1\n1 1 1 2\n1 1 1 4\n", "5:1: the level should have ended"),
        ("1\n4096 4096\n1 2\n", "3:4: row 1 of 4096 should be 4096 numbers, but this line has 2"),
        ("1\n1 16777216\n1 2\n", "3:4: this row has 2 numbers, but it should have 16777216"),
        ("1\n16777216 1\n1\n", "3:2: the level ends before row 2 of 16777216"),
        ("1\n99999999999 99999999999\n", "2:1: the board is 99999999999×99999999999"),
        ("+-+-+\n|T E|\n+-+ +\n", "3:4: the outer wall must be whole"),
        ("+-+-+\n|T M|\n+-+-+\n", "1:1: the maze has no exit"),
        ("exit: 3,1\n+-+-+\n|T M|\n+-+-+\n", "1:7: the exit is off the 1×2 board"),
    ];
    for (text, expected) in faults {
        let [Err(fault)] = &read(text)[..] else { panic!("{text:?} gave {:?}", read(text)) };
        assert!(fault.to_string().starts_with(expected), "{text:?} gave {fault}");
    }
}

#[test]
fn a_bad_case_costs_no_other() {
    let good = "1 3\n1 2 2\n1 2 1 3\n";
    let outcomes = |text: String| read(text).iter().map(Result::is_ok).collect::<Vec<_>>();
    for bad in ["1 3\n1 x 2\n1 2 1 3\n", "2 3\n1 2 2\n1 2 1 3\n", "1 3\n1 2\n1 2 1 3\n"] {
        assert_eq!(outcomes(format!("3\n{good}{bad}{good}")), [true, false, true]);
    }
    assert_eq!(outcomes(format!("2\n{good}")), [true, false]);
    assert_eq!(outcomes(format!("1\n{good}{good}===\n{good}")), [true, false, true]);
}

/// A good file with a few pieces put in or taken out.
fn mangled() -> impl Strategy<Value = Vec<u8>> {
    let piece = prop_oneof![
        prop::collection::vec(any::<u8>(), 0..3),
        "[0-9#.CK@TEMVSZO+|=:,;\t\r\n -]{0,2}|\n===\n|é|9{20}".prop_map(String::into_bytes),
        "(title|wait|days|origin|exit|key|trap|mine): (yes|any|free|1|1,2)\n"
            .prop_map(String::into_bytes),
    ];
    let place = prop_oneof![Just(0), 0..64usize];
    let edits = prop::collection::vec((place, 0..3usize, piece), 1..4);
    (prop::sample::select(&CLEAN[..]), edits).prop_map(|(clean, edits)| {
        let mut bytes = clean.as_bytes().to_vec();
        for (place, removed, piece) in edits {
            let place = place.min(bytes.len());
            bytes.splice(place..bytes.len().min(place + removed), piece);
        }
        bytes
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_bytes_give_faults_or_levels_that_read_back_the_same(
        bytes in prop_oneof![9 => mangled(), 1 => prop::collection::vec(any::<u8>(), 0..40)],
    ) {
        let levels = read(bytes);
        prop_assert!(!levels.is_empty());
        for level in levels {
            match level {
                Ok(level) => prop_assert_eq!(written(level.to_string()), level.to_string()),
                Err(fault) => prop_assert!(fault.line() > 0 && fault.column() > 0 && !fault.cause().is_empty()),
            }
        }
    }
}

#[test]
fn a_level_that_is_written_out_keeps_its_solution() {
    for corpus in ["kitten", "fishy", "colonizers", "maze"] {
        for line in std::fs::read_to_string(format!("tests/corpus/{corpus}.jsonl")).unwrap().lines()
        {
            let level: serde_json::Value = serde_json::from_str(line).unwrap();
            let copy = read(written(level["text"].as_str().unwrap())).remove(0).unwrap();
            let length = match copy.solve(&outwit::search::Budget::new()) {
                outwit::Verdict::Solved(solution) => {
                    solution.moves().map(|moves| moves.len() as u64)
                }
                _ => None,
            };
            assert_eq!(length, level["length"].as_u64(), "{line}");
        }
    }
}

#[test]
fn an_exit_outside_a_gap_is_the_cell_inside_it() {
    type Drawing = Vec<Vec<char>>;
    let parse =
        |text: &str| text.split('/').map(|line| line.chars().collect()).collect::<Drawing>();
    let turn = |drawing: &Drawing| -> Drawing {
        (0..drawing[0].len()).map(|x| drawing.iter().rev().map(|line| line[x]).collect()).collect()
    };
    let text = |drawing: &Drawing, indent: &str| -> String {
        drawing.iter().map(|line| format!("{indent}{}\n", String::from_iter(line))).collect()
    };
    let maze = "#######/#* . .#/# ### #/#.#M#.#/#######";
    for margin in
        ["   X   ", "###X###", "   x   /### ###", "#######/###E###", "   X   /### ###/### ###"]
    {
        let mut outside = parse(&format!("{margin}/### ###{}", &maze[7..]));
        let mut inside = parse(&maze.replace("* . .", "* E ."));
        for _side in 0..4 {
            let expected = written(text(&inside, ""));
            assert_eq!(written(text(&outside, "")), expected, "\n{}", text(&outside, ""));
            assert_eq!(written(text(&outside, "\t  ")), expected);
            assert_eq!(written(&expected), expected);
            (outside, inside) = (turn(&outside), turn(&inside));
        }
    }
    let under_the_hero = written("+-+-+\n|M T E\n+-+-+\n");
    assert!(under_the_hero.contains("exit: 1,2") && written(&under_the_hero) == under_the_hero);
}

#[test]
fn a_broken_wall_is_not_taken_for_an_exit_outside() {
    for (text, expected) in [
        ("+-+-+\n|T .|E\n+-+-+\n", "2:7: this line is 6 characters wide"),
        ("+-+-+\n|T E\n+-+-+\n", "2:5: this line is 4 characters wide"),
        ("+-+-+\n|T . E\n+ +-+\n", "3:2: the outer wall must be whole"),
        ("+-+-+\n|T E E\n+-+-+\n+-+-+\n", "2:7: this line is 6 characters wide"),
        ("+-+-+-+\n|T E . E\n+-+-+-+\n", "2:7: a second exit"),
    ] {
        let [Err(fault)] = &read(text)[..] else { panic!("{text:?} gave {:?}", read(text)) };
        assert!(fault.to_string().starts_with(expected), "{text:?} gave {fault}");
    }
}
