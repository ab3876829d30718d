//! An error as it is shown on a terminal, with the faulty line if there is one.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::api::Error;

pub fn render(error: &Error) -> String {
    let Error::Fault { file, fault } = error else {
        return finish(Group::with_title(Level::ERROR.primary_title(error.to_string())));
    };
    // The place leads the first line, where editors and `grep` look for it.
    let (file, line, column) = (file.as_deref().unwrap_or("-"), fault.line(), fault.column());
    let title = Level::ERROR.primary_title(format!("{file}:{line}:{column}: {}", fault.cause()));
    let (before, from) = fault.excerpt();
    let marked = before.len()..before.len() + from.chars().next().map_or(0, char::len_utf8);
    let snippet = Snippet::source(format!("{before}{from}"))
        .line_start(line)
        .annotation(AnnotationKind::Primary.span(marked));
    finish(title.element(snippet).elements(fault.mend().map(|help| Level::HELP.message(help))))
}

fn finish(group: Group) -> String {
    Renderer::styled().render(&[group]) + "\n"
}
