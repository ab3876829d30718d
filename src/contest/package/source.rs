//! Putting a C++ program together as one file, which is what every judge can build.
//!
//! The templates compile as they stand, under the default rules. Each edit panics unless it finds
//! exactly one place, so a template that has drifted fails the tests and never ships unchanged.

use std::fmt::Display;

#[derive(Clone)]
pub struct Source(String);

impl Source {
    pub fn new(template: &str) -> Self {
        Self(template.into())
    }

    /// A template that includes `strict_reader.h`.
    pub fn input_validator(template: &str) -> Self {
        Self::new(template)
            .including("strict_reader.h", &Self::new(include_str!("strict_reader.h")))
    }

    /// A template that includes `checker.h`, for a contest with these verdict words.
    pub fn output_validator(template: &str, yes: &str, no: &str) -> Self {
        let checker = Self::new(include_str!("checker.h"));
        let checker = checker.with("YES", format!("{yes:?}")).with("NO", format!("{no:?}"));
        Self::new(template).including("checker.h", &checker)
    }

    /// The output validator of a contest that wants nothing but verdict words.
    pub fn verdict_validator(yes: &str, no: &str) -> Self {
        Self::output_validator(include_str!("compare_verdicts.cpp"), yes, no)
    }

    /// With `header` in place of the line that includes `name`.
    pub fn including(&self, name: &str, header: &Self) -> Self {
        let joined = self.replacing(&format!("#include \"{name}\""), &header.0);
        Self(joined.0.replace("\n\n\n", "\n\n"))
    }

    /// With another value for a constant.
    pub fn with(&self, constant: &str, value: impl Display) -> Self {
        let name = format!(" {constant} = ");
        let (before, rest) = self.split_at_only(&name);
        let (_, after) = rest.split_once(';').expect("a definition ends");
        Self(format!("{before}{name}{value};{after}"))
    }

    pub fn replacing(&self, old: &str, new: &str) -> Self {
        let (before, after) = self.split_at_only(old);
        Self([before, new, after].concat())
    }

    /// With a line of comment at the top.
    pub fn headed(&self, comment: &str) -> Self {
        Self(format!("// {comment}\n\n{}", self.0))
    }

    pub fn into_text(self) -> String {
        self.0
    }

    fn split_at_only(&self, text: &str) -> (&str, &str) {
        let parts = self.0.split_once(text).filter(|(_, after)| !after.contains(text));
        parts.unwrap_or_else(|| panic!("a template should have `{text}` once"))
    }
}
