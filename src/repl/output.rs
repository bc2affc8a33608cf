//! Standard output, buffered for speed and yet never more than a moment behind.

use crate::diag::{Error, Result};
use std::io::{BufWriter, Stdout, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::Duration;

static BUFFER: LazyLock<Mutex<BufWriter<Stdout>>> =
    LazyLock::new(|| BufWriter::with_capacity(1 << 16, std::io::stdout()).into());

/// Shows the last lines before a long computation.
static FLUSHER: LazyLock<Thread> = LazyLock::new(|| {
    let flush_when_woken = || {
        loop {
            thread::park();
            thread::sleep(Duration::from_millis(15));
            let _ = flush();
        }
    };
    thread::spawn(flush_when_woken).thread().clone()
});

fn buffer() -> MutexGuard<'static, BufWriter<Stdout>> {
    BUFFER.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn write(text: &str) -> Result<()> {
    FLUSHER.unpark();
    buffer().write_all(text.as_bytes()).map_err(closed)
}

pub fn flush() -> Result<()> {
    buffer().flush().map_err(closed)
}

fn closed(cause: std::io::Error) -> Error {
    use crate::diag::Kind;
    let is_reader_gone = cause.kind() == std::io::ErrorKind::BrokenPipe;
    crate::error!("cannot write the output: {cause}").of_kind(if is_reader_gone {
        Kind::Exit(1)
    } else {
        Kind::Interrupt
    })
}
