//! Lines to the client.

use std::io::{self, Write};
use std::time::{Duration, Instant};

/// Enough for a client to have read a line, where there is no way to see that it has.
const BLIND_PAUSE: Duration = Duration::from_millis(5);
const LONGEST_PAUSE: Duration = Duration::from_millis(250);
const PAUSE_STEP: Duration = Duration::from_micros(50);

pub struct Output {
    sink: Box<dyn Write>,
    last_write: Option<Instant>,
}

impl Output {
    pub fn new(sink: impl Write + 'static) -> Self {
        Self { sink: Box::new(sink), last_write: None }
    }

    pub fn line(&mut self, text: &str) -> io::Result<()> {
        self.last_write = Some(Instant::now());
        self.sink.write_all(format!("{text}\n").as_bytes())?;
        self.sink.flush()
    }

    /// Waits until the client has read all that was sent, so that the next line comes in a read of
    /// its own. py-draughts polls the pipe but reads through a buffer, and misses a last line that
    /// arrives together with an earlier one.
    pub fn let_client_catch_up(&self, has_moved_on: impl Fn() -> bool) {
        let Some(written) = self.last_write.filter(|_| cfg!(unix)) else { return };
        let is_behind = || unread_bytes().map_or(written.elapsed() < BLIND_PAUSE, |bytes| bytes > 0);
        while is_behind() && written.elapsed() < LONGEST_PAUSE && !has_moved_on() {
            std::thread::sleep(PAUSE_STEP);
        }
    }
}

/// What is waiting in the pipe on stdout. Only Linux tells the writer.
fn unread_bytes() -> Option<u64> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{FileType, fstat};
        let is_pipe = FileType::from_raw_mode(fstat(io::stdout()).ok()?.st_mode) == FileType::Fifo;
        if is_pipe { rustix::io::ioctl_fionread(io::stdout()).ok() } else { Some(0) }
    }
    #[cfg(not(target_os = "linux"))]
    None
}
