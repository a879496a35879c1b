//! Walks the XML parts of a zipped workbook.

use std::io::BufReader;

use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::user_file::FileReader;

pub(super) type Archive = ZipArchive<FileReader>;

/// Why a workbook cannot be read, in the words of the library that found it.
pub(super) type Damage = Box<dyn std::error::Error>;

/// Names have no namespace prefix, and `<a/>` is a start and an end.
pub(super) enum XmlNode<'a> {
    Start(&'a str, Attributes<'a>),
    Text(&'a str),
    End(&'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Attributes<'a>(&'a BytesStart<'a>);

impl Attributes<'_> {
    pub(super) fn get(self, name: &str) -> Option<String> {
        let mut attributes = self.0.attributes();
        let found = attributes.with_checks(false).flatten().find(|own| own.key.local_name().as_ref() == name)?;
        Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
    }

    pub(super) fn number(self, name: &str) -> Option<u32> {
        self.get(name)?.parse().ok()
    }

    pub(super) fn is_true(self, name: &str) -> bool {
        matches!(self.get(name).as_deref(), Some("1" | "true"))
    }
}

/// The entry whose path ends with `part`. Programs differ in letter case and in slashes.
pub(super) fn find_part(archive: &Archive, part: &str) -> Option<usize> {
    let plain = |path: &str| format!("/{}", path.replace('\\', "/").trim_start_matches(['.', '/']).to_lowercase());
    let wanted = plain(part);
    let paths = archive.file_names_raw().map(|path| plain(&String::from_utf8_lossy(path))).enumerate();
    let (entry, _) = paths.filter(|(_, path)| path.ends_with(&wanted)).min_by_key(|(_, path)| path.len())?;
    Some(entry)
}

pub(super) fn walk(archive: &mut Archive, part: &str, mut visit: impl FnMut(XmlNode)) -> Result<(), Damage> {
    let entry = find_part(archive, part).ok_or_else(|| format!("it has no {part}"))?;
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(archive.by_index(entry)?));
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().check_end_names = false;
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer)? {
            Event::Start(element) => visit(XmlNode::Start(element.local_name().as_ref(), Attributes(&element))),
            Event::Text(text) => visit(XmlNode::Text(&text.xml10_content())),
            Event::End(element) => visit(XmlNode::End(element.local_name().as_ref())),
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}
