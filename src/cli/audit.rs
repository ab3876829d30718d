//! `outwit audit`: find out which wrong programs a folder of tests lets through.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

use super::run::flags::{self, RuleFlags, SearchFlags};
use super::run::output::{self, BAD, DIM, GOOD, STRONG};
use super::run::{Exit, Runner, folder, save};
use crate::judging::{Audit, AuditReport, Contest, Reach, Test};
use crate::search::Budget;
use crate::words::{grouped, plural, printable};
use crate::{Error, PuzzleKind};

/// Check a folder of contest tests, and list the mistakes that it lets through
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  outwit audit kitten tests
  outwit audit kitten tests --add

Exit codes: 0 every test is sound and nothing is let through, 1 otherwise, 2 bad usage, 3 stopped.")]
pub struct Args {
    /// The contest's puzzle
    #[arg(value_parser = flags::puzzle(PuzzleKind::has_contest), ignore_case = true)]
    puzzle: &'static PuzzleKind,

    /// The folder with the .in and .ans files, at any depth
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Write tests for what is let through, and missing answers, and report on the whole set
    #[arg(long)]
    add: bool,

    /// The same seed adds the same tests everywhere
    #[arg(long, value_name = "N", default_value_t = 0, requires = "add")]
    seed: u64,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    rules: RuleFlags,

    /// Stop the whole run after this long
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    time_limit: Option<Duration>,

    /// Give up before using more memory, such as 512M or 8G [default: most of what is free]
    #[arg(long, value_name = "SIZE", value_parser = crate::parse_size)]
    memory_limit: Option<usize>,
}

#[derive(Serialize)]
struct Findings {
    #[serde(flatten)]
    report: AuditReport,
    added: Vec<String>,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let contest = Contest::new(args.puzzle, &args.rules.rules)?;
    let mut audit = contest.audit()?;
    let Args { time_limit, memory_limit, .. } = *args;
    let runner = Runner::new(&SearchFlags { time_limit, memory_limit, ..Default::default() });
    let mut added = Vec::new();
    let audited = runner.search(|budget| {
        let mut inputs = folder::inputs_under(&args.folder, budget)?;
        if inputs.is_empty() && !args.add {
            return Err(folder::no_inputs(&args.folder));
        }
        inputs.sort_by_cached_key(|path| fs::metadata(path).map_or(0, |file| file.len()));
        for path in &inputs {
            runner.label_progress(printable(&path.display().to_string()));
            if args.add
                && let Some(answer) = write_missing_answer(&contest, path, budget)?
            {
                added.push(folder::name_in(&args.folder, &answer));
            }
            read_test(&mut audit, &folder::name_in(&args.folder, path), path, budget)?;
        }
        if !args.add || audit.report().has_only_invalid_tests() {
            return Ok(());
        }
        runner.label_progress("making tests".into());
        audit.fill_gaps(args.seed, budget, |test| {
            let name = folder::name_in(&args.folder, &write_test(&args.folder, &test)?);
            added.push(name.clone());
            Ok(name)
        })
    });
    if audited.is_err() && !added.is_empty() {
        output::note(&format!("added {}\n", printable(&added.join(", "))));
    }
    audited?;
    let findings = Findings { report: audit.report(), added };
    output::print(&if args.json { output::json_line(&findings) } else { describe(&findings) });
    Ok(if findings.report.is_clean() { Exit::Yes } else { Exit::No })
}

fn read_test(audit: &mut Audit, name: &str, path: &Path, budget: &Budget) -> Result<(), Error> {
    let (input, _memory) = folder::read(path, budget)?;
    match folder::read(&path.with_extension("ans"), budget) {
        Ok((answer, _memory)) => audit.add(name, &input, Ok(&answer), budget),
        Err(error) if error.stopped_by().is_some() => Err(error),
        Err(error) => audit.add(name, &input, Err(&error), budget),
    }
}

/// Gives the path of the answer, if the input at `path` is valid and had none.
fn write_missing_answer(
    contest: &Contest,
    path: &Path,
    budget: &Budget,
) -> Result<Option<PathBuf>, Error> {
    let answer = path.with_extension("ans");
    if answer.symlink_metadata().is_ok() {
        return Ok(None);
    }
    let (input, _memory) = folder::read(path, budget)?;
    let name = path.display().to_string();
    if contest.validate(&name, &input).is_err() {
        return Ok(None);
    }
    save::write(&answer, contest.solve(&name, &String::from_utf8_lossy(&input), budget)?.output())?;
    Ok(Some(answer))
}

/// Writes a test under a name that is free, among the secret ones if `root` is a package. Gives
/// the path of its input, which comes last so that it is never without its answer.
fn write_test(root: &Path, test: &Test) -> Result<PathBuf, Error> {
    let secret = ["data/secret", "secret"].into_iter().map(|inner| root.join(inner));
    let folder = secret.into_iter().find(|it| it.is_dir()).unwrap_or_else(|| root.into());
    let paths = |number: u64| {
        let suffix = if number > 1 { format!("-{number}") } else { String::new() };
        let stem = format!("added-{}{suffix}", test.name);
        ["desc", "ans", "in"].map(|extension| folder.join(format!("{stem}.{extension}")))
    };
    let is_free = |paths: &[PathBuf; 3]| paths.iter().all(|it| it.symlink_metadata().is_err());
    let [description, answer, input] = (1..).map(paths).find(is_free).expect("numbers never end");
    save::write(&description, format!("{}\n", test.description))?;
    save::write(&answer, &test.answer)?;
    save::write(&input, &test.input)?;
    Ok(input)
}

fn describe(Findings { report, added }: &Findings) -> String {
    let AuditReport { tests, faults, mistakes, let_through, limits, .. } = report;
    let mut text = String::new();
    if !added.is_empty() {
        text += &format!("{STRONG}added{STRONG:#}\n");
        text.extend(added.iter().map(|name| format!("  {}\n", printable(name))));
    }
    let tests = plural(grouped(tests), "test");
    text += &match faults.len() {
        0 => format!("{GOOD}{tests}{GOOD:#}, each valid and rightly answered\n"),
        count => format!("{BAD}{} in {tests}{BAD:#}\n", plural(grouped(count), "fault")),
    };
    text.extend(faults.iter().map(|it| format!("  {}: {}\n", printable(&it.test), it.reason)));
    if report.has_only_invalid_tests() {
        return text
            + &format!(
                "No test is a valid {} input, so there is nothing to audit.\n",
                report.puzzle
            );
    }
    let all = format!("{mistakes} rule variants and usual mistakes");
    text += &match let_through.len() {
        0 => format!("{GOOD}rejects all{GOOD:#} {all}\n"),
        count => format!("{BAD}lets through {count}{BAD:#} of {all}: a program that\n"),
    };
    let width = let_through.iter().map(|it| it.name.len()).max().unwrap_or(0);
    text.extend(let_through.iter().map(|it| format!("  {:width$}  {}\n", it.name, it.about)));
    text += &format!("{STRONG}comes this near the limits{STRONG:#}\n");
    text += &limits_table(limits);
    if !let_through.is_empty() && added.is_empty() {
        text += &format!("{DIM}--add writes the missing tests.{DIM:#}\n");
    }
    text
}

fn limits_table(limits: &[Reach]) -> String {
    let width = |cell: fn(&Reach) -> usize| limits.iter().map(cell).max().unwrap_or(0);
    let names = width(|it| it.name.len());
    let reached = width(|it| grouped(it.reached).len());
    let most = width(|it| grouped(it.limit).len());
    let row = |it: &Reach| {
        let test = printable(it.test.as_deref().unwrap_or_default());
        let figures = format!("{:>reached$} of {:most$}", grouped(it.reached), grouped(it.limit));
        format!("  {:names$}  {figures}  {test}", it.name).trim_end().to_owned() + "\n"
    };
    limits.iter().map(row).collect()
}
