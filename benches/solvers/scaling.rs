//! Large boards, threads, and how closely limits are kept.

use crate::inputs;
use crate::process::{Bench, Job};

const PLAIN_COUNT: &str = "analyze - --only states --engine plain --json";

type Row = (&'static str, fn(&Bench) -> String);

const ROWS: [Row; 10] = [
    ("size-kitten-2000", |bench| solve(bench, &inputs::kitten(2000, false))),
    ("size-kitten-4096", |bench| solve(bench, &inputs::kitten(4096, false))),
    ("size-fishy-64", |bench| solve(bench, &inputs::fishy(64, 12, 12))),
    ("size-colonizers-judge", |bench| tenfold(bench, "judge colonizers")),
    ("size-colonizers-solve", |bench| tenfold(bench, "solve - --json")),
    ("threads-search", |bench| threads(bench, PLAIN_COUNT, &inputs::kitten(130, true))),
    ("threads-mazes", |bench| threads(bench, "analyze - --json", &inputs::mazes(10_000))),
    ("limit-time", |bench| limited(bench, "--time-limit 3")),
    ("limit-memory-64", |bench| limited(bench, "--memory-limit 64M")),
    ("limit-memory-512", |bench| limited(bench, "--memory-limit 512M")),
];

pub fn measure(bench: &Bench) {
    for (name, row) in ROWS.into_iter().filter(|(name, _)| bench.wants(name)) {
        println!("{name:22} {}", row(bench));
    }
}

fn solve(bench: &Bench, level: &str) -> String {
    let rounds =
        bench.rounds([Job::outwit("solve - --json --memory-limit 4G", bench.file("input", level))]);
    assert_eq!(rounds.first()[0].field("verdict"), "solved");
    format!("{} moves in {}", rounds.first()[0].field("length"), rounds.cost(0))
}

/// A million cells, and ten million.
fn tenfold(bench: &Bench, args: &str) -> String {
    let job =
        |side: usize| Job::outwit(args, bench.file(&side.to_string(), &inputs::colonizers(side)));
    let rounds = bench.rounds([1000, 3163].map(job));
    let (time, memory) = (rounds.time_ratio(1, 0), rounds.memory_ratio(1, 0));
    format!(
        "{}, then {}: {time:.1}× the time, {memory:.1}× the memory",
        rounds.cost(0),
        rounds.cost(1)
    )
}

fn threads(bench: &Bench, args: &str, levels: &str) -> String {
    let input = bench.file("input", levels);
    let rounds = bench
        .rounds([1, 2].map(|threads| Job::outwit(&format!("{args} --threads {threads}"), &input)));
    let [one, two] = rounds.first().each_ref().map(|run| run.field("states"));
    assert_eq!(one, two);
    let (alone, together, gain) = (rounds.cost(0), rounds.cost(1), rounds.time_ratio(0, 1));
    format!(
        "one thread {alone}; two {together}: {gain:.2}× as fast ({one} states in the first level)"
    )
}

/// A search that would go on far past the limit.
fn limited(bench: &Bench, limit: &str) -> String {
    let input = bench.file("input", &inputs::kitten(400, true));
    let rounds = bench.rounds([Job::outwit(&format!("{PLAIN_COUNT} {limit}"), input)]);
    assert_eq!(rounds.first()[0].field("verdict"), "unknown");
    format!("with {limit}: {}", rounds.cost(0))
}
