//! What a puzzle has to supply for a problem package, apart from the secret tests.

use super::Source;

/// The file in which a statement finds the picture of its first sample.
pub const PICTURE: &str = "sample.png";

/// A contest's problem under some rule options.
pub struct Problem {
    pub name: &'static str,
    /// The contest problem that it follows.
    pub origin: &'static str,
    /// In the Markdown that [`Statement`](super::Statement) takes.
    pub statement: String,
    /// Inputs. The first is one case that can be won, and is drawn with its solution.
    pub samples: Vec<String>,
    /// Whether that picture has a panel for each move.
    pub has_storyboard: bool,
    /// Its share of the width of the text.
    pub picture_width: f32,
    pub input_validator: Source,
    pub output_validator: Source,
    pub submissions: Vec<Submission>,
}

/// A program, filed under the verdict that it must get.
pub struct Submission {
    pub verdict: &'static str,
    pub name: &'static str,
    pub source: Source,
}

impl Submission {
    pub fn accepted(name: &'static str, source: Source) -> Self {
        Self { verdict: "accepted", name, source }
    }

    pub fn wrong(name: &'static str, mistake: &str, source: Source) -> Self {
        let source = source.headed(&format!("Wrong on purpose: {mistake}."));
        Self { verdict: "wrong_answer", name, source }
    }

    pub fn slow(name: &'static str, mistake: &str, source: Source) -> Self {
        let source = source.headed(&format!("Too slow on purpose: {mistake}."));
        Self { verdict: "time_limit_exceeded", name, source }
    }
}
