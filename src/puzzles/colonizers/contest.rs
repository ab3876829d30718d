//! Space Colonizers as the contest set it.

use super::parse;
use super::solve::Judge;
use crate::level::contest::Contest;
use crate::level::file::Cases;
use crate::level::text::Lines;
use crate::level::{Engine, ReadError, Settings};
use crate::search::Budget;

pub const CONTEST: Contest = Contest { judge };

fn judge(
    mut body: Lines,
    settings: &Settings,
    engine: Engine,
    budget: &Budget,
    output: &mut String,
) -> Result<(), ReadError> {
    let (mut cases, mut judge) = (Cases::begin(&mut body)?, Judge::new(settings, budget)?);
    while cases.more(&body)? {
        parse::read_into(&mut judge.level, &mut body, budget)?;
        output.push_str(if judge.can_win(engine, budget)? {
            "UNOBTANIUM\n"
        } else {
            "UNOBTAINABLE\n"
        });
    }
    Ok(())
}
