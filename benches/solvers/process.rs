//! Timing whole processes side by side.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use tempfile::TempDir;

const ROUNDS: usize = 5;
/// Slow programs get fewer rounds, but never under three.
const PATIENCE_SECONDS: f64 = 15.0;

pub struct Bench {
    words: Vec<String>,
    folder: TempDir,
}

/// A command line, and the file for its standard input.
pub struct Job {
    words: Vec<String>,
    input: PathBuf,
}

pub struct Run {
    pub seconds: f64,
    pub mib: f64,
    pub stdout: String,
    pub stderr: String,
}

/// The runs of each job, round by round.
pub struct Rounds<const JOBS: usize>(Vec<[Run; JOBS]>);

impl Bench {
    pub fn new(words: Vec<String>) -> Self {
        Self { words, folder: TempDir::new().expect("a temporary folder") }
    }

    pub fn wants(&self, row: &str) -> bool {
        self.words.is_empty() || self.words.iter().any(|word| row.contains(word))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn file(&self, name: &str, text: &str) -> PathBuf {
        fs::write(self.path(name), text).expect("room for an input");
        self.path(name)
    }

    /// Runs the jobs in turn, again and again, so that a noisy machine treats them alike.
    pub fn rounds<const JOBS: usize>(&self, jobs: [Job; JOBS]) -> Rounds<JOBS> {
        let began = Instant::now();
        let has_time =
            |&round: &usize| round < 3 || began.elapsed().as_secs_f64() < PATIENCE_SECONDS;
        Rounds(
            (0..ROUNDS)
                .take_while(has_time)
                .map(|_| jobs.each_ref().map(|job| self.run(job)))
                .collect(),
        )
    }

    fn run(&self, job: &Job) -> Run {
        let (peak, stdout) = (self.path("peak"), self.path("stdout"));
        let mut command = Command::new("/usr/bin/time");
        command.args(["-f%M", "-o"]).arg(&peak).args(&job.words);
        command.stdin(File::open(&job.input).unwrap()).stdout(File::create(&stdout).unwrap());
        let began = Instant::now();
        let output = command.output().expect("GNU time at /usr/bin/time");
        let seconds = began.elapsed().as_secs_f64();
        let kib: f64 = fs::read_to_string(peak).unwrap().lines().last().unwrap().parse().unwrap();
        let (stdout, stderr) =
            (fs::read_to_string(stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        Run { seconds, mib: kib / 1024.0, stdout, stderr }
    }
}

impl Job {
    pub fn new(program: impl Into<PathBuf>, args: &str, input: impl Into<PathBuf>) -> Self {
        let program = program.into().to_string_lossy().into_owned();
        let words =
            [program].into_iter().chain(args.split_whitespace().map(String::from)).collect();
        Self { words, input: input.into() }
    }

    pub fn outwit(args: &str, input: impl Into<PathBuf>) -> Self {
        Self::new(env!("CARGO_BIN_EXE_outwit"), args, input)
    }
}

impl Run {
    /// A field of the first line of JSON.
    pub fn field(&self, name: &str) -> serde_json::Value {
        let line =
            self.stdout.lines().next().unwrap_or_else(|| panic!("no output: {}", self.stderr));
        serde_json::from_str::<serde_json::Value>(line).expect("a line of JSON")[name].take()
    }
}

impl<const JOBS: usize> Rounds<JOBS> {
    pub fn first(&self) -> &[Run; JOBS] {
        &self.0[0]
    }

    pub fn median(&self, figure: impl Fn(&[Run; JOBS]) -> f64) -> f64 {
        let mut figures: Vec<_> = self.0.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    }

    /// The time and the memory of one job.
    pub fn cost(&self, job: usize) -> String {
        let (seconds, mib) =
            (self.median(|runs| runs[job].seconds), self.median(|runs| runs[job].mib));
        format!("{seconds:.3} s, {mib:.0} MiB")
    }

    /// How many times as long the job `slow` takes as the job `fast`.
    pub fn time_ratio(&self, slow: usize, fast: usize) -> f64 {
        self.median(|runs| runs[slow].seconds / runs[fast].seconds)
    }

    pub fn memory_ratio(&self, large: usize, small: usize) -> f64 {
        self.median(|runs| runs[large].mib / runs[small].mib)
    }
}
