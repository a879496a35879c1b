//! The files that a scenario names: cases, strategy cards, pay tables and the like.
//!
//! A file is copied and hashed once, and all reading is of that copy. So a report rests on one
//! version of it, the one that its fingerprint names, even if the file is saved during the build.

use std::collections::hash_map::{Entry, HashMap};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use tempfile::SpooledTempFile;

use crate::digest::{Digest, Hashing};
use crate::error::{Error, Fault, IoContext, Result, Source, Span, with_commas};

/// The limit on a file's size, both on disk and unpacked.
pub(crate) const MOST_BYTES: u64 = 1 << 30;

/// A larger copy goes to a temporary file.
const HELD_IN_MEMORY: usize = 1 << 20;

const COPY_ATTEMPTS: usize = 3;

/// Text that is not ASCII is slow to judge, and this much of it is plenty.
const BYTES_JUDGED: usize = 1 << 20;

/// The input files of one report. Each is copied once, however many tables name it.
pub(crate) struct InputFiles {
    /// The scenario and then every file that it names, from the working folder. Some may not have been found.
    pub(crate) paths: Vec<PathBuf>,
    /// The [`public_name`] and the digest, for each time that a file was opened.
    pub(crate) digests: Vec<(String, Digest)>,
    opened: HashMap<PathBuf, Snapshot>,
}

impl InputFiles {
    pub(crate) fn beside(scenario: &Path) -> Self {
        Self { paths: vec![scenario.to_owned()], digests: Vec::new(), opened: HashMap::new() }
    }

    pub(crate) fn open(&mut self, typed_path: &str, named_at: &Span) -> Result<UserFile> {
        // Scenarios travel between systems.
        let path = self.paths[0].parent().unwrap_or(Path::new("")).join(typed_path.replace('\\', "/"));
        let snapshot = match self.opened.entry(path.canonicalize().unwrap_or_else(|_| path.clone())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(entry) => {
                self.paths.push(path.clone());
                entry.insert(Snapshot::of(&path, named_at)?)
            }
        };
        self.digests.push((public_name(typed_path).to_owned(), snapshot.digest.clone()));
        Ok(UserFile { snapshot: snapshot.clone(), path: path.display().to_string(), named_at: named_at.clone() })
    }
}

/// A path as a report may print it. An absolute one, of any system, would tell of the author's machine.
pub(crate) fn public_name(typed_path: &str) -> &str {
    let is_absolute = matches!(typed_path.as_bytes(), [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]);
    if is_absolute { typed_path.rsplit(['/', '\\']).next().unwrap_or_default() } else { typed_path }
}

/// One version of a file, and where the scenario names it. A clone shares the copy.
#[derive(Clone)]
pub(crate) struct UserFile {
    snapshot: Snapshot,
    path: String,
    named_at: Span,
}

impl UserFile {
    /// From the working folder, for messages. It is not for publishing.
    pub(crate) fn path(&self) -> &str {
        &self.path
    }

    pub(crate) fn named_at(&self) -> &Span {
        &self.named_at
    }

    /// Reads the copy from its start. Readers do not disturb each other.
    pub(crate) fn reader(&self) -> FileReader {
        BufReader::new(Cursor { bytes: Arc::clone(&self.snapshot.bytes), position: 0 })
    }

    /// The whole file, unless it is longer than `most_bytes`.
    pub(crate) fn bytes(&self, most_bytes: u64) -> Result<Vec<u8>> {
        if self.snapshot.digest.bytes > most_bytes {
            return Err(too_large(&self.path, most_bytes, &self.named_at));
        }
        let mut bytes = Vec::new();
        self.reader().read_to_end(&mut bytes).doing("read a temporary file")?;
        Ok(bytes)
    }

    /// For a text that is not Unicode. A workbook has a zero among its first bytes, and no other encoding has.
    pub(crate) fn encoding_warning(&self) -> Option<String> {
        let is_text = !self.reader().fill_buf().ok()?.contains(&0);
        encoding_warning(&self.path, is_text.then(|| encoding_of(self.reader()))?.ok()?)
    }

    /// The whole file as text that messages can point into, unless it is longer than `most_bytes`.
    pub(crate) fn source(&self, most_bytes: u64) -> Result<Arc<Source>> {
        Ok(Source::new(&self.path, text_of(&self.bytes(most_bytes)?).0, 1))
    }
}

fn too_large(path: &str, most_bytes: u64, named_at: &Span) -> Error {
    let cause = format!("{path}: it is over the limit of {} bytes for such a file", with_commas(most_bytes));
    Error::input(Fault::new(cause, "check that this is the file meant, or split it").at(named_at))
}

/// The encoding that some text is likeliest to have. A byte-order mark settles it.
pub(crate) fn encoding_of(mut input: impl BufRead) -> io::Result<&'static Encoding> {
    if let Some((marked, _)) = Encoding::for_bom(input.fill_buf()?) {
        return Ok(marked);
    }
    let (mut detector, mut judged) = (EncodingDetector::new(Iso2022JpDetection::Deny), 0);
    while judged < BYTES_JUDGED {
        let bytes = input.fill_buf()?;
        let (length, is_past_ascii) = (bytes.len(), detector.feed(bytes, bytes.is_empty()));
        if length == 0 {
            break;
        }
        judged += if is_past_ascii { length } else { 0 };
        input.consume(length);
    }
    // Without a Western hint, a short file's `£10` is often taken for the Central European `Ł10`.
    Ok(detector.guess(Some(b"uk"), Utf8Detection::Allow))
}

/// What to tell the user if the encoding found for a file is not Unicode, and so may be the wrong one.
pub(crate) fn encoding_warning(path: &str, found: &'static Encoding) -> Option<String> {
    let is_unicode = [UTF_8, UTF_16LE, UTF_16BE].contains(&found);
    (!is_unicode).then(|| format!("{path}: the file is not Unicode, and is read as {}", found.name()))
}

/// The text of a whole file, with `\n` for every kind of line end, and the encoding that it was found to have.
pub(crate) fn text_of(bytes: &[u8]) -> (String, &'static Encoding) {
    let (text, encoding, _) = encoding_of(bytes).expect("memory can be read").decode(bytes);
    if !text.contains('\r') {
        return (text.into_owned(), encoding);
    }
    (text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n"), encoding)
}

/// A private copy of a file, with the digest of exactly the bytes that were copied.
#[derive(Clone)]
struct Snapshot {
    bytes: Arc<Mutex<SpooledTempFile>>,
    digest: Digest,
}

impl Snapshot {
    fn of(path: &Path, named_at: &Span) -> Result<Self> {
        match path.metadata() {
            Ok(metadata) if metadata.is_file() && metadata.len() > MOST_BYTES => {
                Err(too_large(&path.display().to_string(), MOST_BYTES, named_at))
            }
            Ok(metadata) if metadata.is_file() => Self::copy(path).on("read", path),
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => Err(cause).on("read", path),
            _ => {
                let cause = format!("{}: there is no such file", path.display());
                Err(Error::input(Fault::new(cause, "give the file's path, from the scenario's folder").at(named_at)))
            }
        }
    }

    /// Copies again if the file was written to meanwhile, since that copy may mix two versions.
    fn copy(path: &Path) -> io::Result<Self> {
        let version = |file: &File| file.metadata().map(|metadata| (metadata.len(), metadata.modified().ok()));
        for _ in 0..COPY_ATTEMPTS {
            let file = File::open(path)?;
            let before = version(&file)?;
            let mut copy = Hashing::new(SpooledTempFile::new(HELD_IN_MEMORY));
            io::copy(&mut BufReader::with_capacity(128 << 10, (&file).take(MOST_BYTES)), &mut copy)?;
            if version(&file)? == before {
                let (bytes, digest) = copy.finish();
                return Ok(Self { bytes: Arc::new(Mutex::new(bytes)), digest });
            }
        }
        Err(io::Error::other("it keeps changing while it is read"))
    }
}

pub(crate) type FileReader = BufReader<Cursor>;

/// One reader's place in a copy.
pub(crate) struct Cursor {
    bytes: Arc<Mutex<SpooledTempFile>>,
    position: u64,
}

impl Cursor {
    fn at_position<T>(&mut self, work: impl FnOnce(&mut SpooledTempFile) -> io::Result<T>) -> io::Result<T> {
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        bytes.seek(SeekFrom::Start(self.position))?;
        let result = work(&mut bytes)?;
        self.position = bytes.stream_position()?;
        Ok(result)
    }
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.at_position(|bytes| bytes.read(buffer))
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.at_position(|bytes| bytes.seek(to))
    }
}
