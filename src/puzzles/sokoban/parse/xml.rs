//! The elements of an XML document, in time and memory that go with its length.
//!
//! Entities that a document defines for itself are refused, since a few can stand for gigabytes.

use std::borrow::Cow;
use std::error::Error;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::format::text::quote;
use crate::format::{Fault, ReadError};
use crate::search::Budget;

/// The names of open elements and of attributes, and copies of text, take at most this much for
/// each byte of a document.
const BYTES_PER_BYTE: usize = 12;

pub struct Element<'a> {
    tag: BytesStart<'a>,
    /// The root's is 0.
    pub depth: usize,
    /// What comes before its first child.
    pub text: String,
    /// Where in the document that text begins, or else the element.
    pub offset: usize,
}

impl Element<'_> {
    /// Without any namespace.
    pub fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    pub fn attribute(&self, name: &str) -> Option<Cow<'_, str>> {
        self.tag.try_get_attribute(name).ok()??.normalized_value(XmlVersion::Implicit1_0).ok()
    }
}

/// Calls `visit` with each element, in the order in which they begin.
pub fn for_each_element(
    document: &str,
    budget: &Budget,
    mut visit: impl FnMut(Element) -> Result<(), ReadError>,
) -> Result<(), ReadError> {
    let _memory = budget.reserve(document.len().saturating_mul(BYTES_PER_BYTE))?;
    let mut reader = Reader::from_str(document);
    reader.config_mut().expand_empty_elements = true;
    let (mut depth, mut has_root) = (0, false);
    // The element whose text is being gathered.
    let mut latest: Option<Element> = None;
    for round in 1.. {
        budget.poll_periodically(round)?;
        let offset = reader.buffer_position() as usize;
        let event = reader.read_event();
        let event =
            event.map_err(|error| unparsed(document, reader.error_position() as usize, error))?;
        let bad = |cause: &str| invalid(document, offset, cause);
        let (text, markup) = match event {
            Event::Start(_) if depth == 0 && has_root => {
                return Err(bad("this is a second root element").into());
            }
            Event::Start(tag) => {
                for (attribute, round) in tag.attributes().zip(1..) {
                    budget.poll_periodically(round)?;
                    let value = attribute.map_err(Into::into);
                    let value = value.and_then(|it| it.normalized_value(XmlVersion::Implicit1_0));
                    check(&value.map_err(|error| unparsed(document, offset, error))?)
                        .map_err(bad)?;
                }
                let element = Element { tag, depth, text: String::new(), offset };
                latest.replace(element).map(&mut visit).transpose()?;
                (depth, has_root) = (depth + 1, true);
                continue;
            }
            Event::End(_) => {
                latest.take().map(&mut visit).transpose()?;
                depth -= 1;
                continue;
            }
            Event::Eof if depth > 0 => {
                return Err(bad("it ends before its elements are closed").into());
            }
            Event::Eof => break,
            Event::Text(text) => (text.xml10_content(), ""),
            Event::CData(text) => (text.xml10_content(), "<![CDATA["),
            Event::GeneralRef(reference) => (resolve(&reference, document, offset)?, ""),
            _ => continue,
        };
        check(&text).map_err(bad)?;
        if depth == 0 && !text.trim().is_empty() {
            let blank = document[offset..].len() - document[offset..].trim_start().len();
            return Err(
                invalid(document, offset + blank, "this text is outside the root element").into()
            );
        }
        if let Some(element) = &mut latest {
            if element.text.is_empty() {
                element.offset = offset + markup.len();
            }
            element.text += &text;
        }
    }
    Ok(())
}

fn resolve(
    reference: &BytesRef,
    document: &str,
    offset: usize,
) -> Result<Cow<'static, str>, Fault> {
    let letter = reference.resolve_char_ref().map_err(|error| unparsed(document, offset, error))?;
    let text = letter.map(|it| it.to_string().into());
    text.or_else(|| resolve_xml_entity(reference).map(Cow::from)).ok_or_else(|| {
        let entity = quote(&format!("&{};", &**reference));
        fault(document, offset, format!("{entity} is none of XML's own five entities"))
            .with_help("write its text in its place")
    })
}

fn check(text: &str) -> Result<(), &'static str> {
    let is_allowed = |byte| byte >= b' ' || b"\t\n\r".contains(&byte);
    text.bytes().all(is_allowed).then_some(()).ok_or("there is a control character here")
}

/// The parser's error names only a kind of fault. Its source has the cause, in which a name may be
/// of any length.
fn unparsed(document: &str, offset: usize, error: quick_xml::Error) -> Fault {
    let cause = error.source().unwrap_or(&error).to_string();
    invalid(document, offset, &format!("{cause:.200}"))
}

fn invalid(document: &str, offset: usize, cause: &str) -> Fault {
    fault(document, offset, format!("this isn't valid XML: {cause}"))
}

pub fn fault(document: &str, offset: usize, cause: String) -> Fault {
    let offset = document.floor_char_boundary(offset);
    let (line, column) = Places::new(document).of(offset);
    let start = document[..offset].rfind(['\n', '\r']).map_or(0, |before| before + 1);
    Fault::new(
        document[start..].split(['\n', '\r']).next().unwrap_or_default(),
        line,
        column,
        cause,
    )
}

/// Finds the lines and columns of offsets, in one pass if they come in order.
pub struct Places<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    column: usize,
}

impl<'a> Places<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1, column: 1 }
    }

    pub fn of(&mut self, offset: usize) -> (usize, usize) {
        for (at, letter) in self.text.get(self.offset..offset).unwrap_or_default().char_indices() {
            let is_break = letter == '\n'
                || (letter == '\r' && !self.text[self.offset + at..].starts_with("\r\n"));
            (self.line, self.column) =
                if is_break { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        self.offset = self.offset.max(offset);
        (self.line, self.column)
    }
}
