//! The mistakes that programs for Space Colonizers make.

use super::limits::MAX_CELLS;
use super::mutant::Flaw;
use crate::contest::suite::{Limit, Mistake};
use crate::puzzles::colonizers::parse::MAX_STRENGTH;
use crate::puzzles::colonizers::rules::Options;

/// Clearing a table of a million cells for so many cases takes seconds.
pub const MANY_CASES: usize = 150_000;

const FLAWS: &[(Flaw, &str, &str)] = &[
    (Flaw::SwapsStartAndMine, "swaps-start-and-mine", "reads the mine's place first"),
    (Flaw::SwapsRowAndColumn, "swaps-row-and-column", "reads each place's column first"),
    (Flaw::MissesStartOnMine, "misses-start-on-mine", "wins only by stepping onto the mine"),
    (Flaw::CountsStartTwice, "counts-start-twice", "adds the start's strength twice"),
    (Flaw::NeverGains, "never-gains", "doesn't add a beaten enemy's strength"),
    (Flaw::WinsTies, "wins-ties", "beats an enemy of equal strength"),
    (Flaw::StepsDiagonally, "steps-diagonally", "lets the player step across a corner"),
    (Flaw::RowsRunTogether, "rows-run-together", "steps from a row's end to the next row"),
    (Flaw::ZeroIsCleared, "zero-is-cleared", "takes a strength of 0 to mark a visited cell"),
    (Flaw::NoRevenge, "no-revenge", "leaves out revenge"),
    (Flaw::NoRevengeAtMine, "no-revenge-at-mine", "skips the revenge after the last fight"),
    (Flaw::RevengeAtStart, "revenge-at-start", "lets the start's neighbours take revenge"),
    (Flaw::RevengeOnTies, "revenge-on-ties", "lets an equal enemy take revenge"),
    (Flaw::RevengeBeforeGain, "revenge-before-gain", "checks for revenge before it adds the gain"),
    (Flaw::DiagonalRevenge, "diagonal-revenge", "lets all eight neighbours take revenge"),
    (
        Flaw::DropsBlockedCells,
        "drops-blocked-cells",
        "never comes back to a cell that is too strong",
    ),
    (Flaw::StopsAtWeakest, "stops-at-weakest", "gives up if the weakest border cell is unsafe"),
    (Flaw::DropsUnsafeCells, "drops-unsafe-cells", "forgets the weakest cell if it is unsafe"),
    (Flaw::Signed(32), "sums-in-int32", "adds strengths in 32 bits"),
    (Flaw::Unsigned(32), "sums-in-uint32", "adds strengths in 32 bits without a sign"),
    (Flaw::Float, "sums-in-float64", "keeps strengths in floating point, with 53 bits"),
    (Flaw::Signed(64), "sums-in-int64", "adds strengths in 64 bits"),
    (Flaw::Unsigned(64), "sums-in-uint64", "adds strengths in 64 bits without a sign"),
    (Flaw::CapsAt(MAX_STRENGTH as i128), "caps-at-limit", "caps the player's strength at 10^18"),
    (Flaw::KeepsBorder, "keeps-border", "doesn't empty its heap between cases"),
    (Flaw::KeepsVisited, "keeps-visited", "doesn't clear its visited cells between cases"),
];

pub fn mutants(options: Options) -> Vec<(Flaw, Mistake)> {
    let mine = match options.mine_is_free {
        true => Mistake::new("mine=enemy", "fights the mine"),
        false => Mistake::new("mine=free", "takes the mine without a fight"),
    };
    let walk = Mistake::new("walk-back=no", "never steps onto a cleared cell");
    let mut mutants = vec![
        (Flaw::Rules(Options { walk_back: false, ..options }), walk),
        (Flaw::Rules(Options { mine_is_free: !options.mine_is_free, ..options }), mine),
    ];
    mutants.extend(FLAWS.iter().map(|&(flaw, name, about)| (flaw, Mistake::new(name, about))));
    mutants.retain(|&(flaw, _)| flaw != Flaw::NoRevengeAtMine || !options.mine_is_free);
    mutants
}

pub fn limits() -> Vec<Limit> {
    let long = MAX_CELLS / 2;
    let sum_bits = (u128::from(MAX_CELLS) * u128::from(MAX_STRENGTH)).ilog2() + 1;
    vec![
        Limit::new("cases", MAX_CELLS).rejects(
            MANY_CASES as u64,
            "slow-between-cases",
            "clears a table of a million cells for each case",
        ),
        Limit::new("cells of all cases", MAX_CELLS),
        Limit::new("rows", MAX_CELLS).rejects(long, "too-few-rows", "expects a square board"),
        Limit::new("columns", MAX_CELLS).rejects(long, "too-few-columns", "expects a square board"),
        Limit::new("strength of a cell", MAX_STRENGTH),
        Limit::new("bits of the player's strength", sum_bits.into()),
        Limit::new("fights in a case, for yes", MAX_CELLS - 1).rejects(
            long,
            "recursive-flood",
            "floods by recursion, and runs out of stack",
        ),
        Limit::new("fights in a case, for no", MAX_CELLS - 1).rejects(
            long,
            "slow-to-refute",
            "is slow over many fights",
        ),
        Limit::new("rounds in a case, for yes", MAX_CELLS - 1)
            .rejects(1000, "caps-rounds", "supposes that each round doubles the strength")
            .rejects(50_000, "rescans", "goes over the board or its border in every round"),
    ]
}
