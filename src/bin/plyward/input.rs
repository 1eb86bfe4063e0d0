//! Reads text files however they were saved: UTF-8, UTF-16 or Windows-1252, with any line ending.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use crate::failure::{Failure, Result, fail};

/// The limit for a file that is read whole. Files of lines are streamed, and may be of any size.
const LARGEST_FILE: usize = 256 << 20;
const LONGEST_LINE: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Bytes,
    Utf16 { big_endian: bool },
}

/// An open file of text. `-` is standard input.
pub struct Input {
    pub name: String,
    /// In bytes, if it is known.
    pub size: Option<u64>,
    pub bytes_read: u64,
    /// The number of the line that was read last.
    pub line_number: u64,
    reader: Box<dyn BufRead>,
    encoding: Encoding,
    after_carriage_return: bool,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::new("standard input".into(), None, Box::new(io::stdin().lock()));
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| unreadable(&name, error))?;
        let size = file.metadata().ok().filter(|found| found.is_file()).map(|found| found.len());
        Self::new(name, size, Box::new(BufReader::new(file)))
    }

    pub fn new(name: String, size: Option<u64>, mut reader: Box<dyn BufRead>) -> Result<Self> {
        let (encoding, mark) = match reader.fill_buf().map_err(|error| unreadable(&name, error))? {
            [0xEF, 0xBB, 0xBF, ..] => (Encoding::Bytes, 3),
            [0xFF, 0xFE, ..] => (Encoding::Utf16 { big_endian: false }, 2),
            [0xFE, 0xFF, ..] => (Encoding::Utf16 { big_endian: true }, 2),
            [1..=127, 0, 1..=255, 0, ..] => (Encoding::Utf16 { big_endian: false }, 0),
            [0, 1..=127, 0, 1..=255, ..] => (Encoding::Utf16 { big_endian: true }, 0),
            _ => (Encoding::Bytes, 0),
        };
        reader.consume(mark);
        Ok(Self {
            name,
            size,
            bytes_read: 0,
            line_number: 0,
            reader,
            encoding,
            after_carriage_return: false,
        })
    }

    pub fn read_all(&mut self) -> Result<String> {
        let mut bytes = Vec::new();
        let fits = self.size.is_none_or(|size| size <= LARGEST_FILE as u64);
        let mut reader = self.reader.by_ref().take(if fits { LARGEST_FILE as u64 + 1 } else { 0 });
        reader.read_to_end(&mut bytes).map_err(|error| unreadable(&self.name, error))?;
        if !fits || bytes.len() > LARGEST_FILE {
            return fail(format_args!(
                "{} is larger than the limit of {} MiB",
                self.name,
                LARGEST_FILE >> 20
            ));
        }
        Ok(self.decode(bytes))
    }

    /// The next line, without its ending.
    pub fn read_line(&mut self) -> Result<Option<String>> {
        let width = if self.encoding == Encoding::Bytes { 1 } else { 2 };
        let mut line = Vec::new();
        loop {
            let unit = &mut [0; 2][..width];
            match self.reader.read_exact(unit) {
                Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => {
                    return Err(unreadable(&self.name, error));
                }
                Err(_) if line.is_empty() => return Ok(None),
                Err(_) => break,
                Ok(()) => self.bytes_read += width as u64,
            }
            let code = self.code(unit);
            let after_carriage_return =
                std::mem::replace(&mut self.after_carriage_return, code == 0x0D);
            match code {
                0x0A if after_carriage_return => {}
                0x0A | 0x0D => break,
                _ if line.len() < LONGEST_LINE => line.extend_from_slice(unit),
                _ => {
                    let (name, number) = (&self.name, self.line_number + 1);
                    return fail(format_args!(
                        "{name}, line {number}: it is longer than the limit of {} MiB",
                        LONGEST_LINE >> 20
                    ));
                }
            }
        }
        self.line_number += 1;
        Ok(Some(self.decode(line)))
    }

    fn code(&self, unit: &[u8]) -> u16 {
        match (self.encoding, unit) {
            (Encoding::Utf16 { big_endian: true }, &[high, low]) | (_, &[low, high]) => {
                u16::from_be_bytes([high, low])
            }
            _ => unit[0].into(),
        }
    }

    fn decode(&self, bytes: Vec<u8>) -> String {
        if self.encoding != Encoding::Bytes {
            let characters = char::decode_utf16(bytes.chunks(2).map(|unit| self.code(unit)));
            return characters
                .map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER))
                .collect();
        }
        // Of the marks in which Windows-1252 differs from Latin-1, only the dash means anything to us.
        let windows = |&byte: &u8| if byte == 0x96 { '–' } else { char::from(byte) };
        String::from_utf8(bytes)
            .unwrap_or_else(|invalid| invalid.as_bytes().iter().map(windows).collect())
    }
}

fn unreadable(name: &str, error: io::Error) -> Failure {
    Failure::Message(format!("cannot read {name}: {error}"))
}
