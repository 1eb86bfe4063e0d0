//! Where an output's path leads, and the names of the files beside it.

use std::fs;
use std::path::{Component, Path, PathBuf, Prefix};

/// The suffix of what an unfinished run wrote.
pub const PARTIAL: &str = "partial";
/// The suffix of a result that a later run replaced.
pub const OLD: &str = "old";

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where `path` leads, through every link and `..`, whether or not anything is there yet.
pub fn resolved(path: &Path) -> PathBuf {
    fn resolve(path: &Path, links_left: &mut u32) -> PathBuf {
        if let Ok(real) = fs::canonicalize(path) {
            return real;
        }
        let (Some(last), true) = (path.components().next_back(), path != folder_of(path)) else {
            return path.into();
        };
        let mut place = resolve(folder_of(path), links_left);
        if last == Component::ParentDir {
            place.pop();
            return place;
        }
        match fs::read_link(place.join(last)) {
            Ok(target) if *links_left > 0 => {
                *links_left -= 1;
                resolve(&place.join(target), links_left)
            }
            _ => place.join(last),
        }
    }
    // Links can form a ring.
    resolve(path, &mut 40)
}

/// Whether `path` is `NUL`, a named pipe or the like, for which Windows has no metadata.
pub fn is_windows_device(path: &Path) -> bool {
    let path = std::path::absolute(path).unwrap_or_default();
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    matches!(prefix.kind(), Prefix::DeviceNS(name) if !name.as_encoded_bytes().ends_with(b":"))
}

/// The file to write for `path`, so that a link stays a link. Any other path keeps the user's
/// spelling, for messages.
pub fn followed(path: &Path) -> PathBuf {
    if path.is_symlink() { resolved(path) } else { path.into() }
}

/// `FILE.suffix` for the number 1, then `FILE.suffix2` and so on.
fn numbered(target: &Path, suffix: &str, number: u64) -> PathBuf {
    let mut path = followed(target).into_os_string();
    path.push(if number == 1 { format!(".{suffix}") } else { format!(".{suffix}{number}") });
    path.into()
}

fn number_of(path: &Path, suffix: &str) -> Option<u64> {
    match path.extension()?.to_str()?.strip_prefix(suffix)? {
        "" => Some(1),
        digits => digits.parse::<u32>().ok().map(u64::from),
    }
}

/// The numbers that are in use beside `target`, from the lowest.
fn numbers(target: &Path, suffix: &str) -> Vec<u64> {
    let entries = fs::read_dir(folder_of(&followed(target))).into_iter().flatten().flatten();
    let mut numbers: Vec<u64> = entries.filter_map(|it| number_of(&it.path(), suffix)).collect();
    numbers.sort_unstable();
    numbers.dedup();
    // The file system knows which spellings are one name.
    numbers.retain(|&number| numbered(target, suffix, number).symlink_metadata().is_ok());
    numbers
}

/// A free name beside `target`, numbered above all that are there.
pub fn next_beside(target: &Path, suffix: &str) -> PathBuf {
    numbered(target, suffix, numbers(target, suffix).last().map_or(1, |last| last + 1))
}

/// The files that unfinished runs have left beside `target`, from the oldest.
pub fn partials(target: &Path) -> Vec<PathBuf> {
    let all = numbers(target, PARTIAL).into_iter().map(|it| numbered(target, PARTIAL, it));
    all.filter(|path| path.is_file()).collect()
}

/// The target of a partial file, or any other path as it is.
pub fn without_partial(path: PathBuf) -> PathBuf {
    if number_of(&path, PARTIAL).is_some() { path.with_extension("") } else { path }
}
