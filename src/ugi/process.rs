//! Another process, heard line by line. No wait for it is without a deadline, and it ends when it is dropped.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::mem::replace;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread::Builder;
use std::time::{Duration, Instant};

#[cfg(unix)]
use rustix::process::{Pid as Group, Signal, kill_process_group};
#[cfg(windows)]
use win32job::Job as Group;

use crate::Limits;

const LONGEST_LINE: usize = 1 << 20;
const LONGEST_ANSWER: usize = 16 << 20;
/// How often a wait looks at the stop handle.
const POLL: Duration = Duration::from_millis(20);
/// The time that a program has to follow `stop` or `quit`.
const LAST_WORDS: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub(super) struct Process {
    child: Child,
    /// A thread does the writing, which blocks if the program does not read.
    input: Sender<String>,
    /// Each line, and whether it is from standard error.
    output: Receiver<(String, bool)>,
    /// The process and all that it starts, which are killed together and get no Ctrl-C.
    group: Option<Group>,
}

#[cfg(unix)]
fn spawn_in_group(command: &mut Command) -> io::Result<(Group, Child)> {
    let child = std::os::unix::process::CommandExt::process_group(command, 0).spawn()?;
    Ok((Group::from_child(&child), child))
}

#[cfg(windows)]
fn spawn_in_group(command: &mut Command) -> io::Result<(Group, Child)> {
    use std::os::windows::{io::AsRawHandle, process::CommandExt};
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    let mut terms = win32job::ExtendedLimitInfo::new();
    let job = Group::create_with_limit_info(terms.limit_kill_on_job_close())?;
    let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
    // A process that has ended already cannot join.
    drop(job.assign_process(child.as_raw_handle() as _));
    Ok((job, child))
}

fn forward(
    pipe: Option<impl Read + Send + 'static>,
    to: SyncSender<(String, bool)>,
    is_stderr: bool,
) -> io::Result<()> {
    let mut pipe = BufReader::new(pipe.ok_or(io::ErrorKind::BrokenPipe)?);
    let lines = std::iter::from_fn(move || {
        let mut line = Vec::new();
        let read = pipe.by_ref().take(LONGEST_LINE as u64).read_until(b'\n', &mut line).ok()?;
        (read > 0).then(|| (String::from_utf8_lossy(&line).into(), is_stderr))
    });
    Builder::new().spawn(move || { lines }.try_for_each(|line| to.send(line))).map(drop)
}

impl Process {
    pub fn start(words: &[String]) -> io::Result<Self> {
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let (group, child) = spawn_in_group(&mut command)?;
        let ((input, commands), (lines, output)) = (mpsc::channel(), mpsc::sync_channel(64));
        let mut process = Self { child, input, output, group: Some(group) };
        forward(process.child.stdout.take(), lines.clone(), false)?;
        forward(process.child.stderr.take(), lines, true)?;
        let mut stdin = process.child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Builder::new()
            .spawn(move || commands.iter().try_for_each(|it| stdin.write_all(it.as_bytes())))?;
        Ok(process)
    }

    /// Sends `commands`, and shows `is_last` the words of each line that comes. The error says what
    /// the program did instead of answering within `patience`. The stop handle of `limits` cuts that short.
    pub fn ask(
        &mut self,
        commands: &str,
        mut patience: Duration,
        limits: &Limits,
        is_last: &mut dyn FnMut(&[&str]) -> bool,
    ) -> Result<(), String> {
        drop(self.input.send(format!("{commands}\n")));
        let (mut waited, mut bytes, mut is_stopped) = (Duration::ZERO, 0, false);
        let (mut stderr, mut tick) = (String::new(), Instant::now());
        let fault = loop {
            // A time in which we were suspended, as by Ctrl-Z, is not the program's fault.
            waited += replace(&mut tick, Instant::now()).elapsed().min(LAST_WORDS);
            if limits.is_stopped() && !replace(&mut is_stopped, true) {
                drop(self.input.send("stop\n".into()));
                patience = waited + LAST_WORDS;
            }
            if waited > patience {
                let since =
                    if is_stopped { "to stop".into() } else { format!("within {patience:.1?}") };
                break format!("gave no answer {since}");
            }
            let (line, is_stderr) = match self.output.recv_timeout(POLL) {
                Ok(heard) => heard,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(_) => break format!("ended ({})", self.kill()),
            };
            bytes += line.len();
            if line.len() >= LONGEST_LINE || bytes > LONGEST_ANSWER {
                break "flooded its output".into();
            } else if is_stderr {
                stderr += &line;
            } else if is_last(&Vec::from_iter(
                line.trim_start_matches('\u{FEFF}').split_whitespace(),
            )) {
                return Ok(());
            }
        };
        let tail =
            stderr.char_indices().nth_back(400).map_or(&*stderr, |(at, _)| &stderr[at..]).trim();
        Err(if tail.is_empty() { fault } else { format!("{fault}, after writing {tail:?}") })
    }

    /// Returns the exit status, in words. Once that is known, the group's number may be another's.
    fn kill(&mut self) -> String {
        let _group = self.group.take();
        #[cfg(unix)]
        _group.map(|group| kill_process_group(group, Signal::KILL));
        drop(self.child.kill());
        self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        drop(self.ask("quit", LAST_WORDS, &Limits::new(), &mut |_| false));
        self.kill();
    }
}
