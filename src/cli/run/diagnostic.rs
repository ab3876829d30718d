//! An error as it is shown on a terminal, with each faulty line if there are any.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Error, Fault};

pub fn render(error: &Error) -> String {
    let Error::Fault { file, .. } = error else {
        return finish(Group::with_title(Level::ERROR.primary_title(error.to_string())));
    };
    error.faults().map(|fault| render_fault(file.as_deref().unwrap_or("-"), fault)).collect()
}

fn render_fault(file: &str, fault: &Fault) -> String {
    // The place leads the first line, where editors and `grep` look for it.
    let (line, column) = (fault.line(), fault.column());
    let title = Level::ERROR.primary_title(format!("{file}:{line}:{column}: {}", fault.cause()));
    let (before, from) = fault.excerpt();
    let marked = before.len()..before.len() + from.chars().next().map_or(0, char::len_utf8);
    let snippet = Snippet::source(format!("{before}{from}"))
        .line_start(line)
        .annotation(AnnotationKind::Primary.span(marked));
    finish(title.element(snippet).elements(fault.help().map(|help| Level::HELP.message(help))))
}

fn finish(group: Group) -> String {
    Renderer::styled().render(&[group]) + "\n"
}
