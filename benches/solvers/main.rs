//! The figures of `docs/performance.md`: whole processes, run in turn on the same input.
//!
//! `cargo bench --bench solvers -- [WORD...]` runs the rows whose names contain one of the words.
//! It needs g++ and GNU time.

mod baselines;
mod inputs;
mod peer;
mod process;
mod scaling;

use process::Bench;

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, search] = &args[..]
        && flag == peer::FLAG
    {
        return peer::search(search);
    }
    // `cargo test --all-targets` runs this too, without the flag.
    if args.iter().any(|arg| arg == "--bench") {
        let bench = Bench::new(args.into_iter().filter(|arg| !arg.starts_with('-')).collect());
        baselines::compare(&bench);
        peer::compare(&bench);
        scaling::measure(&bench);
    }
}
