//! From the bytes of a file to its text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use std::borrow::Cow;
use std::sync::OnceLock;

/// Where files are expected to come from, as the top-level domain that the detector takes.
static ORIGIN: OnceLock<&[u8]> = OnceLock::new();

/// Makes Chinese encodings win wherever the bytes allow them, for the rest of the process.
pub fn expect_chinese() {
    // Singapore's domain admits both GBK and Big5; with `cn`, Big5 is taken for GBK.
    ORIGIN.get_or_init(|| b"sg");
}

/// The text of a file in any common encoding, with every line end as `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let text = decode_verbatim(bytes.to_vec());
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// The text of a file in any common encoding, with its line ends as they are.
pub fn decode_verbatim(bytes: Vec<u8>) -> String {
    // The detector takes seconds over a large file, and has seen enough long before its end.
    let sample = bytes.len().min(encoding_rs::Encoding::ascii_valid_up_to(&bytes) + (1 << 18));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..sample], sample == bytes.len());
    match detector.guess(ORIGIN.get().copied(), Utf8Detection::Allow).decode(&bytes).0 {
        Cow::Borrowed(same) if same.len() == bytes.len() => String::from_utf8(bytes).unwrap_or_default(),
        decoded => decoded.into_owned(),
    }
}
