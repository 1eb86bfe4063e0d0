//! A process that no test waits for without a deadline, and that never outlives its test.

use std::io::{self, Read};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, ExitStatus};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// It only turns a hang into a failure. A public suite may take much longer than any other test.
fn patience() -> Duration {
    Duration::from_secs(if std::env::var_os("PLYWARD_SUITES").is_some() { 3600 } else { 300 })
}

/// It is killed at the deadline, which also ends any wait on its pipes.
pub struct Running {
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<ChildStdout>,
    pub stderr: Option<ChildStderr>,
    child: Arc<Mutex<Child>>,
    deadline: Instant,
    /// Dropping it lets the thread that awaits the deadline go.
    _watched: Sender<()>,
}

impl From<Child> for Running {
    fn from(mut child: Child) -> Self {
        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (child, deadline) = (Arc::new(Mutex::new(child)), Instant::now() + patience());
        let (watched, (_watched, dropped)) = (child.clone(), mpsc::channel());
        thread::spawn(move || {
            let _ = dropped.recv_timeout(patience());
            watched.lock().unwrap().kill()
        });
        Self { stdin, stdout, stderr, child, deadline, _watched }
    }
}

impl Running {
    #[cfg(unix)]
    pub fn id(&self) -> u32 {
        self.child.lock().unwrap().id()
    }

    fn status(&self) -> Option<ExitStatus> {
        assert!(Instant::now() < self.deadline, "the command outlasted its deadline");
        self.child.lock().unwrap().try_wait().unwrap()
    }

    /// Waits until `is_ready`, and fails if the process ends first.
    #[track_caller]
    pub fn wait_until(&mut self, mut is_ready: impl FnMut() -> bool) {
        while !is_ready() {
            assert!(self.status().is_none(), "it ended early: {}", text_of(self.stderr.take()));
            thread::sleep(Duration::from_millis(5));
        }
    }

    /// Closes its input, and waits for its status, its output and its messages.
    pub fn output(mut self) -> (ExitStatus, String, String) {
        let (stdout, stderr) = (self.stdout.take(), self.stderr.take());
        self.stdin = None;
        let err = thread::spawn(|| text_of(stderr));
        let (out, err) = (text_of(stdout), err.join().unwrap());
        loop {
            match self.status() {
                Some(status) => return (status, out, err),
                None => thread::sleep(Duration::from_millis(1)),
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let mut child = self.child.lock().unwrap();
        let _ = child.kill().and_then(|()| child.wait());
    }
}

fn text_of(pipe: Option<impl Read>) -> String {
    pipe.map_or(String::new(), |pipe| io::read_to_string(pipe).unwrap())
}
