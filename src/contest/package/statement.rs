//! One statement in two forms: LaTeX, which the package format asks for, and a self-contained
//! page, since DOMjudge typesets nothing.
//!
//! The prose is Markdown with headings, lists, emphasis, code, one picture and formulas. A formula
//! stands between dollar signs, and is plain text in which `^` raises the number after it.

use base64::prelude::{BASE64_STANDARD, Engine};
use html_escape::encode_text;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

pub struct Statement<'a> {
    pub name: &'a str,
    pub markdown: &'a str,
    /// The picture's share of the width of the text.
    pub picture_width: f32,
}

impl Statement<'_> {
    /// The format's tools add the limits and the samples.
    pub fn latex(&self) -> String {
        let body = String::from_iter(self.events().map(|event| self.latex_of(event)));
        format!("\\problemname{{{}}}\n\n{}\n", self.name, body.trim_end())
    }

    /// `samples` are pairs of an input and its answer.
    pub fn html<'a>(
        &self,
        limits: &str,
        png: &[u8],
        samples: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> String {
        let mut body = String::new();
        let events = self.events().map(|event| match event {
            Event::InlineMath(formula) => Event::InlineHtml(html_formula(&formula).into()),
            Event::Start(Tag::Image { .. }) => {
                let data = BASE64_STANDARD.encode(png);
                Event::InlineHtml(
                    format!("<img src=\"data:image/png;base64,{data}\" alt=\"\"><small>").into(),
                )
            }
            Event::End(TagEnd::Image) => Event::InlineHtml("</small>".into()),
            other => other,
        });
        pulldown_cmark::html::push_html(&mut body, events);
        let table = |(number, (input, answer))| {
            format!(
                "<table>\n<tr><th>Sample input {number}<th>Sample output {number}\n\
                 <tr><td><pre>{}</pre><td><pre>{}</pre>\n</table>\n",
                encode_text(input),
                encode_text(answer),
            )
        };
        format!(
            include_str!("statement.html"),
            name = self.name,
            limits = limits,
            picture_percent = (100.0 * self.picture_width).round(),
            body = body,
            samples = String::from_iter((1..).zip(samples).map(table)),
        )
    }

    fn events(&self) -> Parser<'_> {
        Parser::new_ext(self.markdown, Options::ENABLE_MATH)
    }

    fn latex_of(&self, event: Event) -> String {
        let list = |is_numbered| if is_numbered { "enumerate" } else { "itemize" };
        match event {
            Event::Text(text) => latex_text(&text),
            Event::Code(code) => format!("\\texttt{{{}}}", latex_text(&code)),
            Event::InlineMath(formula) => latex_formula(&formula),
            Event::SoftBreak | Event::End(TagEnd::Item) => "\n".into(),
            Event::Start(Tag::Paragraph) => String::new(),
            Event::End(TagEnd::Paragraph) => "\n\n".into(),
            Event::Start(Tag::Heading { .. }) => "\\section*{".into(),
            Event::End(TagEnd::Heading(_)) => "}\n\n".into(),
            Event::Start(Tag::Emphasis) => "\\emph{".into(),
            Event::End(TagEnd::Emphasis) => "}".into(),
            Event::Start(Tag::List(first)) => format!("\\begin{{{}}}\n", list(first.is_some())),
            Event::End(TagEnd::List(is_numbered)) => format!("\\end{{{}}}\n\n", list(is_numbered)),
            Event::Start(Tag::Item) => "\\item ".into(),
            Event::Start(Tag::Image { dest_url, .. }) => format!(
                "\\begin{{center}}\n\\includegraphics[width={}\\textwidth]{{{dest_url}}}\\\\*\n{{\\small ",
                self.picture_width
            ),
            Event::End(TagEnd::Image) => "}\n\\end{center}".into(),
            other => unreachable!("no statement has {other:?}"),
        }
    }
}

fn latex_text(text: &str) -> String {
    text.replace('#', "\\#")
}

fn latex_formula(formula: &str) -> String {
    let formula = raising(formula, "^{", "}");
    format!("${}$", formula.replace('≤', "\\le").replace('×', "\\times").replace(" 000", "\\,000"))
}

fn html_formula(formula: &str) -> String {
    let spell = |symbol: char| match symbol {
        'a'..='z' => format!("<var>{symbol}</var>"),
        ' ' => "&nbsp;".into(),
        '-' => "&minus;".into(),
        _ => symbol.into(),
    };
    raising(&String::from_iter(formula.chars().map(spell)), "<sup>", "</sup>")
}

/// Puts each exponent between `open` and `close`.
fn raising(formula: &str, open: &str, close: &str) -> String {
    let Some((base, rest)) = formula.split_once('^') else { return formula.into() };
    let after = rest.trim_start_matches(|symbol: char| symbol.is_ascii_digit());
    let exponent = &rest[..rest.len() - after.len()];
    [base, open, exponent, close, &raising(after, open, close)].concat()
}
