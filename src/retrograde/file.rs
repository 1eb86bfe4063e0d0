//! The file in which an endgame table is kept. `docs/reference/files.md` defines it.

use std::io::{self, BufRead, Read, Write};

use super::endings::{Endings, Table};
use super::entry::EndgameEntry;
use super::graph::{MOST_POSITIONS, out_of_memory};
use crate::memory::try_reserve;
use crate::zobrist::scramble;

/// Raise this when an older release would misread the file, and keep reading the older forms.
const VERSION: u32 = 1;
const HEADING: &str = "plyward endings";
const LONGEST_LINE: u64 = 1 << 12;

fn invalid(reason: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, reason.into())
}

impl EndgameEntry {
    fn bits(self) -> u64 {
        u64::from(self.level as u16)
            | u64::from(self.plies) << 16
            | u64::from(self.quiet_plies) << 32
    }
}

impl Endings {
    /// Writes the table, in 14 bytes for each position. Pass a buffered writer.
    ///
    /// # Errors
    /// If `writer` fails.
    pub fn write(&self, mut writer: impl Write) -> io::Result<()> {
        let Table { name, signature, sizes, entries, .. } = &*self.table;
        write!(writer, "{HEADING} {VERSION}\n{name}\n")?;
        let counts = [*signature, self.fingerprint(), sizes.len() as u64, entries.len() as u64];
        for word in counts.into_iter().chain(sizes.iter().map(|size| size.to_bits())) {
            writer.write_all(&word.to_le_bytes())?;
        }
        for (key, entry) in entries {
            writer.write_all(&key.to_le_bytes())?;
            writer.write_all(&entry.bits().to_le_bytes()[..6])?;
        }
        writer.flush()
    }

    /// Reads what [`write`](Self::write) wrote: from a buffered file, or from `&include_bytes!(..)[..]`.
    ///
    /// # Errors
    /// If `reader` fails, or the data is not an endgame table, is truncated or damaged, or is too large
    /// for the memory.
    pub fn read(mut reader: impl BufRead) -> io::Result<Self> {
        read_table(&mut reader).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => invalid("the endgame table is cut short or damaged"),
            _ => error,
        })
    }

    /// A number that tells this table from every other. It is also the file's checksum.
    pub(crate) fn fingerprint(&self) -> u64 {
        let sizes = self.table.sizes.iter().map(|size| size.to_bits());
        let entries = self.table.entries.iter().flat_map(|&(key, entry)| [key, entry.bits()]);
        sizes.chain(entries).fold(self.table.signature, |sum, word| scramble(sum ^ word))
    }
}

fn read_line(reader: &mut dyn BufRead) -> io::Result<String> {
    let mut line = Vec::new();
    reader.take(LONGEST_LINE).read_until(b'\n', &mut line)?;
    Ok(String::from_utf8_lossy(&line).trim_end_matches('\n').into())
}

/// A number of so many bytes, the lowest first.
fn read_word(reader: &mut impl Read, bytes: usize) -> io::Result<u64> {
    let mut word = [0; 8];
    reader.read_exact(&mut word[..bytes]).map(|()| u64::from_le_bytes(word))
}

fn read_table(reader: &mut impl BufRead) -> io::Result<Endings> {
    let damaged =
        || invalid("the endgame table is damaged. It is binary, and must not be saved as text");
    match read_line(reader)?.strip_prefix(HEADING).map(|version| version.trim().parse::<u32>()) {
        Some(Ok(VERSION)) => {}
        Some(Ok(version)) => {
            return Err(invalid(format!(
                "this endgame table is in format {version}, and this release reads format {VERSION}"
            )));
        }
        _ => return Err(invalid(format!("an endgame table starts with `{HEADING} {VERSION}`"))),
    }
    let name = read_line(reader)?;
    let mut word = || read_word(reader, 8);
    let (signature, checksum, levels, positions) = (word()?, word()?, word()?, word()?);
    if levels > i16::MAX as u64 || positions > MOST_POSITIONS as u64 {
        return Err(damaged());
    }
    let sizes = (0..levels).map(|_| word().map(f64::from_bits)).collect::<io::Result<_>>()?;
    // The count may be damaged, so memory is taken only for entries that are there.
    let mut entries = Vec::new();
    for _ in 0..positions {
        let (key, bits) = (read_word(reader, 8)?, read_word(reader, 6)?);
        let [level, plies, quiet_plies] = [0, 16, 32].map(|shift| (bits >> shift) as u16);
        if u64::from((level as i16).unsigned_abs()) > levels {
            return Err(damaged());
        }
        if !try_reserve(&mut entries, 1) {
            return Err(io::Error::other(out_of_memory()));
        }
        entries.push((key, EndgameEntry { level: level as i16, plies, quiet_plies }));
    }
    entries.shrink_to_fit();
    let table = Endings::new(name, signature, sizes, entries);
    if table.fingerprint() != checksum || !reader.fill_buf()?.is_empty() {
        return Err(damaged());
    }
    Ok(table)
}
