//! Gzip, within the limit on input.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;

use crate::error::{Error, Result};

pub const MAX_INPUT: u64 = 1 << 30;
/// Beyond this, a stream is measured before any more memory is spent on it.
const TRUSTED: u64 = 64 << 20;

pub fn too_much_input() -> Error {
    Error::limit("it holds more than the limit of 1 GiB; a large pattern is far smaller as a macrocell (.mc)")
}

pub fn decompress(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    if !bytes.starts_with(b"\x1f\x8b") {
        return Ok(bytes.into());
    }
    let damaged = |error| Error::invalid(format!("its gzip data is damaged or cut short ({error}); fetch it again"));
    let mut stream = MultiGzDecoder::new(bytes);
    let mut content = Vec::new();
    if stream.by_ref().take(TRUSTED).read_to_end(&mut content).map_err(damaged)? as u64 == TRUSTED {
        let size = io::copy(&mut MultiGzDecoder::new(bytes).take(MAX_INPUT + 1), &mut io::sink()).map_err(damaged)?;
        if size > MAX_INPUT {
            return Err(too_much_input());
        }
        content.reserve_exact((size - TRUSTED) as usize);
        stream.read_to_end(&mut content).map_err(damaged)?;
    }
    Ok(content.into())
}
