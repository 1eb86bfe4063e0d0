//! Reads text files: UTF-8, or UTF-16 with a byte-order mark, with any line ending.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::files::is_standard;
use super::output::tell;

/// The limit for a file that is read whole. Files of lines are streamed, and may be of any size.
const LARGEST_FILE: u64 = 256 << 20;
pub const LONGEST_LINE: usize = 1 << 20;

/// An open file of text. `-` is standard input. Every error names the file.
pub struct Input {
    pub name: String,
    /// In bytes, if it is known.
    pub size: Option<u64>,
    pub bytes_read: u64,
    /// The number of the line that was read last.
    pub line_number: u64,
    /// Whether the last line read had an ending, which one that was cut short lacks.
    pub line_ended: bool,
    /// Whether any bytes have failed to decode.
    has_lost_text: bool,
    reader: Box<dyn BufRead>,
    after_carriage_return: bool,
}

impl Input {
    pub fn open(path: &Path) -> io::Result<Self> {
        if is_standard(path) {
            return Ok(Self::new("standard input".into(), None, Box::new(io::stdin().lock())));
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| unreadable(&name, error))?;
        let size = file.metadata().ok().filter(|found| found.is_file()).map(|found| found.len());
        Ok(Self::new(name, size, Box::new(file)))
    }

    fn new(name: String, size: Option<u64>, bytes: Box<dyn Read>) -> Self {
        let text = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding_rs::UTF_8))
            .bom_override(true)
            .build(bytes);
        Self {
            name,
            size,
            bytes_read: 0,
            line_number: 0,
            line_ended: true,
            has_lost_text: false,
            reader: Box::new(BufReader::new(text)),
            after_carriage_return: false,
        }
    }

    pub fn read_all(&mut self) -> io::Result<String> {
        let mut bytes = Vec::new();
        let fits = self.size.is_none_or(|size| size <= LARGEST_FILE);
        if fits {
            let read = self.reader.by_ref().take(LARGEST_FILE + 1).read_to_end(&mut bytes);
            read.map_err(|error| unreadable(&self.name, error))?;
        }
        if !fits || bytes.len() as u64 > LARGEST_FILE {
            let (name, mib) = (&self.name, LARGEST_FILE >> 20);
            return Err(io::Error::other(format!("{name} is larger than the limit of {mib} MiB")));
        }
        self.checked(bytes)
    }

    /// The next line, without its ending.
    pub fn read_line(&mut self) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        let is_ended = loop {
            let byte = self.reader.by_ref().bytes().next().transpose();
            let Some(byte) = byte.map_err(|error| unreadable(&self.name, error))? else {
                break false;
            };
            self.bytes_read += 1;
            let after_carriage_return =
                std::mem::replace(&mut self.after_carriage_return, byte == b'\r');
            match byte {
                b'\n' if after_carriage_return => {}
                b'\n' | b'\r' => break true,
                _ if line.len() < LONGEST_LINE => line.push(byte),
                _ => {
                    let (place, mib) = (self.place(""), LONGEST_LINE >> 20);
                    return Err(io::Error::other(format!(
                        "{place}: it is longer than the limit of {mib} MiB"
                    )));
                }
            }
        };
        if !is_ended && line.is_empty() {
            return Ok(None);
        }
        let line = self.checked(line)?;
        self.line_ended = is_ended;
        self.line_number += 1;
        Ok(Some(line))
    }

    /// The file and the line that follows the unread text `before`.
    fn place(&self, before: &str) -> String {
        let line = self.line_number + 1 + before.matches('\n').count() as u64;
        format!("{}, line {line}", self.name)
    }

    /// Says where the text did not decode. A comment or a label survives that, and a position then
    /// fails to read. Zero bytes would pass for separators, so they are refused.
    fn checked(&mut self, decoded: Vec<u8>) -> io::Result<String> {
        let text = String::from_utf8(decoded).map_err(io::Error::other)?;
        // A crash leaves zeros, or half a letter, at the end.
        let body = text.trim_end_matches(['\0', char::REPLACEMENT_CHARACTER]);
        if let Some((before, _)) = body.split_once('\0') {
            return Err(io::Error::new(
                io::ErrorKind::InvalidData,
                format!(
                    "{}: it holds zero bytes, as binary files and UTF-16 without a byte-order mark do: save it as UTF-8 text",
                    self.place(before)
                ),
            ));
        }
        if !self.has_lost_text
            && let Some((before, _)) = text.split_once(char::REPLACEMENT_CHARACTER)
        {
            self.has_lost_text = true;
            tell(format_args!(
                "note: {}: some bytes are not UTF-8, and are read as \u{FFFD}: save the file as UTF-8",
                self.place(before)
            ));
        }
        Ok(text)
    }
}

fn unreadable(name: &str, error: io::Error) -> io::Error {
    io::Error::other(format!("cannot read {name}: {error}"))
}
