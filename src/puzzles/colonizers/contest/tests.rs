//! The contest's verdict-only solvers against the general search and the plain flood fill.

use fearless_simd::Level as SimdLevel;
use proptest::prelude::*;

use super::judge::CaseSolver;
use super::{CONTEST, wide_board};
use crate::api::{Error, judging::Contest};
use crate::contest::StreamJudge;
use crate::format::file::{Overrides, Sections};
use crate::format::text::{Blocks, Lines, Text};
use crate::format::{PuzzleFormat, ReadError};
use crate::model::{AnyPuzzle, Engine, Mode};
use crate::puzzles::colonizers::test_support::{case, read, settings};
use crate::puzzles::colonizers::{KIND, parse};
use crate::search::{Budget, seeded};

static FORMATS: [&PuzzleFormat; 1] = [&KIND.format];

fn judge_in_blocks(bytes: &[u8], size: usize, budget: &Budget) -> Result<String, ReadError> {
    let overrides = Overrides { format: Some(&KIND.format), ..Overrides::default() };
    let sections = Sections::new("", &FORMATS, overrides);
    let mut judge = StreamJudge::new(&CONTEST, sections, Engine::Fast, budget)?;
    let mut blocks = Blocks::new(std::io::Cursor::new(bytes.to_vec()), size);
    while let Some(block) = blocks.next(None, budget).unwrap() {
        judge.read(&block)?;
    }
    let mut output = String::new();
    judge.finish(|part| output.push_str(part))?;
    Ok(output)
}

/// Sections of cases, saved in some way, with a few lines put in that may be faults.
fn file() -> impl Strategy<Value = Vec<u8>> {
    let header = prop::sample::select(&["", "Some title\nmine: free\n", "; é\n\nwalk-back: no\n"]);
    let cases = prop::collection::vec(case(1..=3, 1..=3), 1..4);
    let section = (header, cases, any::<bool>()).prop_map(|(header, cases, is_counted)| {
        let count = if is_counted { format!("{}\n", cases.len()) } else { String::new() };
        format!("{header}{count}{}", cases.concat())
    });
    let extra = prop::sample::select(&["", "", "; note", "```", "1 1", "1\t2", "x", "==="]);
    let extras = prop::collection::vec((any::<prop::sample::Index>(), extra), 0..3);
    let line_break = prop::sample::select(&["\n", "\r\n", "\r", " \n"]);
    let saving = (line_break, prop::bool::weighted(0.1), prop_oneof![4 => Just(0), 1 => 0..4usize]);
    (prop::collection::vec(section, 1..3), extras, saving).prop_map(
        |(sections, extras, (line_break, is_utf16, lost_lines))| {
            let text = sections.join("===\n");
            let mut lines = Vec::from_iter(text.lines());
            extras.iter().for_each(|(at, extra)| lines.insert(at.index(lines.len() + 1), extra));
            let text = lines[..lines.len().saturating_sub(lost_lines).max(1)].join(line_break);
            let utf16 = "\u{FEFF}".encode_utf16().chain(text.encode_utf16());
            if is_utf16 { utf16.flat_map(u16::to_le_bytes).collect() } else { text.into() }
        },
    )
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_stream_gets_the_output_or_the_fault_of_the_whole_file(bytes in file(), size in 1..60usize) {
        let budget = Budget::new();
        let text = Text::new(&bytes, &budget).unwrap();
        let whole = Contest::new(&KIND, &[]).unwrap().solve("-", &text, &budget);
        let whole = whole.as_ref().map(|it| it.output());
        let streamed = judge_in_blocks(&bytes, size, &budget).map_err(|it| Error::reading("-", it));
        prop_assert_eq!(format!("{streamed:?}"), format!("{whole:?}"));
    }

    /// A board of one row has few states, so the general search can check those of about 64 cells,
    /// where the cleared set grows to a second word of the key.
    #[test]
    fn one_solver_decides_case_after_case(
        cases in prop::collection::vec(prop_oneof![9 => case(1..=4, 1..=3), 2 => case(1..=2, 7..=9), 1 => case(1..=1, 14..=18), 1 => case(1..=1, 62..=66)], 1..4),
        free_mine: bool,
    ) {
        let (settings, budget) = (settings(true, free_mine), Budget::new());
        let mut solver = CaseSolver::new(&settings, &budget).unwrap();
        for case in cases {
            prop_assert!(parse::read_into(&mut solver.level, &mut Lines::of(&case), &budget).unwrap().is_none());
            prop_assert_eq!(solver.can_win(Engine::Fast, &budget), solver.can_win(Engine::Plain, &budget));
        }
    }

    #[test]
    fn the_wide_fill_agrees_with_the_cell_by_cell_fill(
        case in prop_oneof![case(1..=9, 1..=30), case(1..=6, 62..=66), case(3..=4, 127..=130)],
        free_mine: bool,
    ) {
        let (level, budget) = (read(&case, &settings(true, free_mine)), Budget::new());
        prop_assume!(level.start != level.mine);
        let expected = level.play().can_win(Mode::Shortest, Engine::Fast, &budget).unwrap();
        for simd_level in [SimdLevel::new(), SimdLevel::fallback()] {
            prop_assert_eq!(wide_board::can_take_mine(&level, simd_level, &budget), Ok(expected));
        }
    }
}
