//! The library's errors and results, as Python sees them.

use outwit::Error;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::Serialize;

pyo3::import_exception!(outwit.errors, LevelError);
pyo3::import_exception!(outwit.errors, LimitError);

pub fn raise(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    match (error.faults().next(), error.stopped_by()) {
        (Some(fault), _) => LevelError::new_err((error.to_string(), fault.line(), fault.column())),
        (_, Some(stop)) => LimitError::new_err((error.to_string(), name(&stop))),
        _ => PyValueError::new_err(error.to_string()),
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("results are plain data")
}

/// What the JSON calls a variant.
pub fn name(variant: &impl Serialize) -> String {
    json(variant).trim_matches('"').into()
}

/// The value that goes with the word `given`, for the argument `what`.
pub fn choice<T: Copy>(what: &str, given: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|(word, _)| *word == given).map(|&(_, value)| value).ok_or_else(|| {
        let words = Vec::from_iter(choices.iter().map(|&(word, _)| word));
        PyValueError::new_err(format!("{what} is one of {words:?}, not {given:?}"))
    })
}
