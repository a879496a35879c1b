//! Which encoding a text file is in: its byte-order mark, then UTF-16 by its zeros, then UTF-8 if
//! all of it is valid, and else Windows-1252.

use std::io::{self, Read};

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Fault, quoted};

/// The encoding that has this label in the WHATWG Encoding Standard.
pub(crate) fn encoding_named(label: &str) -> Result<&'static Encoding, Fault> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Fault::new(
            format!("unknown `encoding` {}", quoted(label)),
            "name one as web pages do, such as utf-8, windows-1252, windows-1251, shift_jis, gbk or macintosh",
        )
    })
}

/// Reads the input to its end.
pub(super) fn detect(mut input: impl Read) -> io::Result<&'static Encoding> {
    let mut start = Vec::new();
    input.by_ref().take(512).read_to_end(&mut start)?;
    let zeros = |parity: usize| start.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let declared = match Encoding::for_bom(&start) {
        Some((encoding, _)) => Some(encoding),
        None if zeros(1) > start.len() / 4 => Some(UTF_16LE),
        None if zeros(0) > start.len() / 4 => Some(UTF_16BE),
        None => None,
    };
    match (is_valid(declared.unwrap_or(UTF_8), start.chain(input))?, declared) {
        (true, _) => Ok(declared.unwrap_or(UTF_8)),
        (false, None) => Ok(WINDOWS_1252),
        (false, Some(encoding)) => Err(io::Error::new(
            io::ErrorKind::InvalidData,
            format!("it starts as {}, but is not valid as that", encoding.name()),
        )),
    }
}

fn is_valid(encoding: &'static Encoding, mut input: impl Read) -> io::Result<bool> {
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (mut bytes, mut decoded) = (vec![0; 32 << 10], vec![0; 128 << 10]);
    loop {
        let read = input.read(&mut bytes)?;
        let (result, ..) = decoder.decode_to_utf8_without_replacement(&bytes[..read], &mut decoded, read == 0);
        if read == 0 || result != DecoderResult::InputEmpty {
            return Ok(result == DecoderResult::InputEmpty);
        }
    }
}

/// The input as UTF-8, without a byte-order mark.
pub(super) fn decoded(input: impl Read, encoding: &'static Encoding) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).strip_bom(true).build(input)
}

/// The text of a whole file, with `\n` for every kind of line end.
pub(crate) fn text_of(bytes: &[u8]) -> io::Result<String> {
    let (text, ..) = detect(bytes)?.decode(bytes);
    Ok(if text.contains('\r') {
        text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    })
}
