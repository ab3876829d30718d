//! Bodies that hold many cases, as contest inputs do: an optional count, then the cases.

use crate::format::Fault;
use crate::format::text::{Layout, Lines, field_count};
use crate::model::plural;

/// Checks the number of cases in a body against its count line.
#[derive(Default)]
pub struct Cases {
    /// The count, and a fault that points at it.
    declared: Option<(u64, Fault)>,
    seen: u64,
}

impl Cases {
    /// Takes the count line from `body`, if it has one.
    pub fn begin(body: &mut Lines) -> Result<Self, Fault> {
        let Some(line) = body.peek().filter(|&line| field_count(line, 2) == 1) else {
            return Ok(Self::default());
        };
        body.next();
        let mut count = [0];
        Layout::of(&line).numbers(line, &mut count, u64::MAX, "the count of cases")?;
        if count == [0] {
            return Err(line.fault_at_start("there must be at least one case"));
        }
        Ok(Self { declared: Some((count[0], line.fault_at_start(""))), seen: 0 })
    }

    /// Counts so many further cases, unless the count line allows fewer.
    pub fn admit(&mut self, cases: usize) -> bool {
        let seen = self.seen + cases as u64;
        let is_allowed = self.declared.as_ref().is_none_or(|(count, _)| seen <= *count);
        self.seen = if is_allowed { seen } else { self.seen };
        is_allowed
    }

    /// Whether `rest` begins with another case, which the caller must then take.
    #[inline(always)]
    pub fn more(&mut self, rest: &Lines) -> Result<bool, Fault> {
        let more = !rest.is_done();
        match &self.declared {
            Some(declared) if more != (self.seen < declared.0) => {
                Err(self.miscount(declared, rest))
            }
            _ => {
                self.seen += 1;
                Ok(more)
            }
        }
    }

    #[cold]
    fn miscount(&self, (count, place): &(u64, Fault), rest: &Lines) -> Fault {
        let promised = format!("the count line promises {}", plural(count, "case"));
        let fault = match rest.peek() {
            Some(extra) => extra.fault_at_start(format!("{promised}, but there is more")),
            None => place.with_cause(format!("{promised}, but the file has {}", self.seen)),
        };
        fault.with_help("correct the count line, or leave it out")
    }
}
