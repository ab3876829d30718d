//! Judging a level file block by block, so that memory follows its largest case and not its length.
//!
//! The verdicts are kept to the end, a bit each, because a file with a fault gets no output.

use std::array::from_fn;

use fixedbitset::FixedBitSet;

use super::{CaseJudge, Contest};
use crate::format::file::{Sections, no_level, split_at_separator};
use crate::format::text::{Lines, Span};
use crate::format::{Fault, ReadError};
use crate::model::Engine;
use crate::platform::chunks;
use crate::search::{Budget, BudgetVec, Reservation};

const LINES_PER_WRITE: usize = 1 << 13;

pub struct StreamJudge<'a> {
    contest: &'static Contest,
    sections: Sections,
    engine: Engine,
    budget: &'a Budget,
    /// The text of the current section, for as long as it is all header.
    header: BudgetVec<u8>,
    /// The judge of the current section, from its first line of cases on.
    judge: Option<Box<dyn CaseJudge>>,
    /// How many lines have been read, without those in `header`.
    lines: usize,
    /// What is wrong if the file has no case.
    if_empty: Option<Fault>,
    verdicts: FixedBitSet,
    memory: Reservation,
}

impl<'a> StreamJudge<'a> {
    pub fn new(
        contest: &'static Contest,
        sections: Sections,
        engine: Engine,
        budget: &'a Budget,
    ) -> Result<Self, ReadError> {
        Ok(Self {
            contest,
            sections,
            engine,
            budget,
            header: BudgetVec::new(budget)?,
            judge: None,
            lines: 0,
            if_empty: None,
            verdicts: FixedBitSet::new(),
            memory: budget.reserve(0)?,
        })
    }

    /// Reads the next block, which is whole lines.
    pub fn read(&mut self, mut block: &str) -> Result<(), ReadError> {
        self.if_empty.get_or_insert_with(|| no_level(block));
        while let Some((part, rest)) = split_at_separator(block) {
            self.read_part(part, true)?;
            (block, self.lines) = (rest, self.lines + 1);
        }
        self.read_part(block, false)
    }

    /// Gives `write` the output, a part at a time.
    pub fn finish(mut self, mut write: impl FnMut(&str)) -> Result<(), ReadError> {
        self.read_part("", true)?;
        if let Some(fault) = self.if_empty.filter(|_| self.verdicts.is_empty()) {
            return Err(fault.into());
        }
        let Contest { yes, no, .. } = *self.contest;
        let line = |can_win: bool| format!("{}\n", if can_win { yes } else { no });
        // Copying four lines takes hardly longer than one.
        let fours: [String; 16] =
            from_fn(|bits| (0..4).map(|nth| line(bits >> nth & 1 == 1)).collect());
        let words = self.verdicts.as_slice();
        let bits = usize::BITS as usize;
        let mut text = String::new();
        for cases in chunks(0..self.verdicts.len(), LINES_PER_WRITE) {
            let whole = cases.end / 4 * 4;
            text.clear();
            for case in (cases.start..whole).step_by(4) {
                text.push_str(&fours[words[case / bits] >> (case % bits) & 15]);
            }
            text.extend((whole..cases.end).map(|case| line(self.verdicts[case])));
            write(&text);
        }
        Ok(())
    }

    fn read_part(&mut self, part: &str, ends_section: bool) -> Result<(), ReadError> {
        if self.judge.is_some() {
            self.decide(self.numbered(part))?;
        } else if !ends_section && !self.sections.reaches_body(Lines::of(part)) {
            self.header.extend_from_slice(part.as_bytes())?;
        } else if self.header.is_empty() {
            self.begin_section(part)?;
        } else {
            let mut text = std::mem::replace(&mut self.header, BudgetVec::new(self.budget)?);
            text.extend_from_slice(part.as_bytes())?;
            self.begin_section(str::from_utf8(&text).expect("it is made of strings"))?;
        }
        Ok(self.judge.take_if(|_| ends_section).map_or(Ok(()), |mut judge| judge.finish())?)
    }

    fn begin_section(&mut self, text: &str) -> Result<(), ReadError> {
        let mut lines = self.numbered(text);
        if let Some(section) = self.sections.read(lines.clone())? {
            lines = lines.at(section.body);
            let begin = self.contest.case_judge.expect("only such a contest is streamed");
            self.judge = Some(begin(&mut lines, &section.settings, self.engine, self.budget)?);
        }
        self.decide(lines)
    }

    fn decide(&mut self, mut lines: Lines) -> Result<(), ReadError> {
        let (mut found, before) = (Vec::new(), self.verdicts.len());
        self.judge.iter_mut().try_for_each(|judge| judge.decide(&mut lines, &mut found))?;
        // A vector has up to twice the room that it needs.
        self.memory.grow_to((before + found.len()) / 4)?;
        self.verdicts.grow(before + found.len());
        let (words, bits) = (self.verdicts.as_mut_slice(), usize::BITS as usize);
        for (case, can_win) in (before..).zip(found) {
            words[case / bits] |= usize::from(can_win) << (case % bits);
        }
        lines.skip_rest();
        self.lines = lines.span().lines_before;
        Ok(())
    }

    fn numbered<'t>(&self, text: &'t str) -> Lines<'t> {
        Lines::new(text, Span { start: 0, end: text.len(), lines_before: self.lines })
    }
}
