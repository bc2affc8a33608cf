//! From the bytes of a file to its text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use std::borrow::Cow;
use std::sync::OnceLock;

/// Where files are expected to come from, as the top-level domain that the detector takes.
static ORIGIN: OnceLock<&[u8]> = OnceLock::new();

/// Singapore's domain admits both GBK and Big5; with `cn`, Big5 is taken for GBK.
const CHINESE: &[u8] = b"sg";

/// Makes Chinese encodings win wherever the bytes allow them, for the rest of the process.
pub fn expect_chinese() {
    ORIGIN.get_or_init(|| CHINESE);
}

/// The text of a file in any common encoding, with every line end as `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let text = decode_verbatim(bytes.to_vec());
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// The text of a file in any common encoding, with its line ends as they are.
pub fn decode_verbatim(bytes: Vec<u8>) -> String {
    match guess(&bytes, ORIGIN.get().copied()).decode(&bytes).0 {
        Cow::Borrowed(same) if same.len() == bytes.len() => String::from_utf8(bytes).unwrap_or_default(),
        decoded => decoded.into_owned(),
    }
}

/// The encoding in which a script is read, if a Chinese user would get another and its code, not just a comment, differs.
pub fn doubtful_encoding(script: &[u8]) -> Option<&'static str> {
    let mut code = script.split(|&byte| byte == b'\n').filter_map(|line| line.split(|&byte| byte == b'%').next());
    let used = code.any(|part| !part.is_ascii()).then(|| guess(script, ORIGIN.get().copied()))?;
    (Encoding::for_bom(script).is_none() && used != guess(script, Some(CHINESE))).then(|| used.name())
}

fn guess(bytes: &[u8], origin: Option<&[u8]>) -> &'static Encoding {
    // The detector takes seconds over a large file, and has seen enough long before its end.
    let sample = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + (1 << 18));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..sample], sample == bytes.len());
    detector.guess(origin, Utf8Detection::Allow)
}
