//! `outwit stress --tests`: running a program on every input of a folder.

use std::path::Path;
use std::time::Duration;

use super::failure::{Failure, Keeper};
use super::program::Program;
use crate::Error;
use crate::cli::run::flags::SearchFlags;
use crate::cli::run::output::{self, BAD, GOOD, UNSURE};
use crate::cli::run::{Exit, Runner, folder, input};
use crate::judging::Contest;
use crate::words::{grouped, plural, printable};

/// The outputs are graded against the solver's own answers, so no `.ans` file is needed.
pub fn run(
    root: &Path,
    contest: &Contest,
    program: &Program,
    keeper: &mut Keeper,
) -> Result<Exit, Error> {
    let budget = &Runner::new(&SearchFlags::default()).budget;
    let paths = folder::inputs_under(root, budget)?;
    let names = Vec::from_iter(paths.iter().map(|path| printable(&folder::name_in(root, path))));
    let width = names.iter().map(|name| name.chars().count()).max();
    let width = width.ok_or_else(|| folder::no_inputs(root))?;
    let mut passed = 0;
    let mut slowest = Duration::ZERO;
    let mut run_each = || -> Result<(), Error> {
        for (path, name) in paths.iter().zip(&names) {
            let text = input::load(path, budget)?;
            let expected = contest.solve(&path.display().to_string(), &text, budget)?;
            let execution = program.run(&folder::read(path, budget)?.0, &expected)?;
            let seconds = execution.time.as_secs_f64();
            slowest = slowest.max(execution.time);
            let failure = Failure::of(&expected, execution);
            let verdict = match &failure {
                Some(failure) => failure.verdict(&expected, program.time_limit),
                None => format!("{GOOD}accepted{GOOD:#}"),
            };
            output::print(&format!("{name:width$}  {seconds:5.2} s  {verdict}\n"));
            match failure {
                Some(_) => keeper.keep(&text, &expected)?,
                None => passed += 1,
            }
        }
        Ok(())
    };
    let end = run_each();
    if let Err(error) = &end
        && error.stopped_by().is_none()
    {
        return Err(error.clone());
    }
    let has_passed_all = passed == paths.len();
    let style = if end.is_err() {
        UNSURE
    } else if has_passed_all {
        GOOD
    } else {
        BAD
    };
    output::note(&format!(
        "{style}passed {} of {}{style:#}; the slowest took {:.2} s\n",
        grouped(passed),
        plural(grouped(paths.len()), "test"),
        slowest.as_secs_f64(),
    ));
    end.map(|()| if has_passed_all { Exit::Yes } else { Exit::No })
}
