//! Tests of the generated inputs and of shrinking, for every contest. They run no program.

use std::sync::LazyLock;

use outwit::PuzzleKind;
use outwit::judging::{Contest, SolvedInput};
use outwit::search::Budget;

const RUNS: u64 = 300;

/// Each contest's inputs, with the right output of each.
type Inputs = Vec<(String, String)>;
static SEQUENCES: LazyLock<Vec<(&PuzzleKind, Inputs)>> = LazyLock::new(|| {
    let texts = |input: SolvedInput| (input.text, input.expected.output().to_owned());
    let inputs = |kind| contest(kind).test_inputs(1, RUNS, u64::MAX).map(texts).collect();
    contests().map(|kind| (kind, inputs(kind))).collect()
});

fn contests() -> impl Iterator<Item = &'static PuzzleKind> {
    PuzzleKind::all().filter(|kind| kind.has_contest())
}

fn contest(kind: &'static PuzzleKind) -> Contest {
    Contest::new(kind, &[]).unwrap()
}

fn inputs(name: &str) -> &'static Inputs {
    &SEQUENCES.iter().find(|(kind, _)| kind.name() == name).unwrap().1
}

fn assert_valid(kind: &'static PuzzleKind, input: &str) {
    let validated = contest(kind).validate("input", input.as_bytes());
    assert!(validated.is_ok(), "{validated:?} in {input}");
    assert!(kind.name() != "kitten" || input.contains('C'), "{input}");
}

#[test]
fn inputs_are_valid_and_mix_both_verdicts() {
    for (kind, inputs) in &*SEQUENCES {
        assert_eq!(inputs.len() as u64, RUNS);
        inputs.iter().for_each(|(input, _)| assert_valid(kind, input));
        let verdict = inputs[0].1.lines().next();
        let count = inputs.iter().filter(|(_, output)| output.lines().next() == verdict).count();
        let rarer = count.min(inputs.len() - count);
        assert!(rarer > inputs.len() / 4, "{} has only {rarer} of one verdict", kind.name());
    }
}

#[test]
fn inputs_grow_to_the_limits() {
    let ends = [("kitten", "60 60\n"), ("fishy", "8 "), ("colonizers", "1\n1000 1000\n")];
    for (name, start) in ends {
        assert!(inputs(name).iter().any(|(input, _)| input.starts_with(start)), "{name}");
        assert!(inputs(name)[..10].iter().all(|(input, _)| input.len() < 30), "{name}");
    }
    assert!(inputs("fishy").iter().any(|(input, _)| input.starts_with("8 8\n")));
    assert!(inputs("colonizers").iter().any(|(_, output)| output.lines().count() > 100));
    assert!(inputs("kitten").iter().any(|(_, output)| output.len() > 60 * 60));
}

#[test]
fn random_inputs_tell_each_variant_from_the_contest_rules() {
    let variants = [
        ("kitten", &["wait=yes", "goal=touch", "dog-steps=1", "dog-steps=3"][..]),
        ("fishy", &["origin=1", "wait=yes", "erase=both", "days=any"]),
        ("colonizers", &["walk-back=no", "mine=free"]),
    ];
    for (name, rules) in variants {
        for (option, value) in rules.iter().map(|rule| rule.split_once('=').unwrap()) {
            let rules = [(option.into(), value.into())];
            let contest = Contest::new(PuzzleKind::named(name).unwrap(), &rules).unwrap();
            let budget = Budget::new().states(10_000);
            let differs = |(input, output): &&(String, String)| {
                let other = contest.solve("input", input, &budget);
                other.is_ok_and(|other| other.output().lines().next() != output.lines().next())
            };
            let count = inputs(name)[20..200].iter().filter(differs).count();
            assert!(count >= 2, "{name} with {option}={value} differs on {count}");
        }
    }
}

#[test]
fn inputs_reject_every_mistake_that_light_ones_can() {
    let heavy = [
        (
            "kitten",
            &[
                "assumes-a-cat",
                "depth-first",
                "caps-depth",
                "depth-in-16-bits",
                "slow-to-win",
                "slow-to-refute",
            ][..],
        ),
        ("fishy", &["samples-walks", "slow-to-refute"]),
        (
            "colonizers",
            &["too-few-rows", "too-few-columns", "recursive-flood", "slow-to-refute", "rescans"],
        ),
    ];
    for (name, expected) in heavy {
        let contest = contest(PuzzleKind::named(name).unwrap());
        let mut audit = contest.audit().unwrap();
        for (input, output) in inputs(name) {
            audit.add("input", input.as_bytes(), Ok(output.as_bytes()), &Budget::new()).unwrap();
        }
        let report = audit.report();
        assert_eq!(Vec::from_iter(report.let_through.iter().map(|it| &it.name)), expected);
        assert_eq!(report.faults, []);
    }
}

/// The checksums are the same on every platform. They change only if the generators do.
#[test]
fn a_seed_gives_the_same_inputs() {
    let checksum = |(_, inputs): &(_, Inputs)| {
        let bytes = inputs.iter().flat_map(|(input, _)| input.bytes());
        bytes.fold(0u32, |checksum, byte| checksum.wrapping_mul(31).wrapping_add(byte.into()))
    };
    assert_eq!(
        SEQUENCES.iter().map(checksum).collect::<Vec<_>>(),
        [3666466507, 350277333, 3854321537]
    );
}

#[test]
fn shrinking_stays_within_the_format_and_ends_small() {
    for kind in contests() {
        let contest = contest(kind);
        for mut smallest in contest.test_inputs(2, 60, 100).skip(30) {
            // Simulates a program that fails on every input with this verdict.
            let verdict = smallest.expected.verdicts().next();
            let mut shrinker = contest.shrinker();
            while let Some(input) = shrinker.next(&smallest) {
                assert_valid(kind, &input.text);
                if input.expected.verdicts().next() == verdict {
                    smallest = input;
                }
            }
            assert!(smallest.text.len() < 40, "{}", smallest.text);
        }
    }
}
