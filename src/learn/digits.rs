//! Many small whole numbers as short text, which survives any editor and any kind of line ending.
//!
//! A number *n* becomes 2*n* if it is not negative, and otherwise −2*n* − 1. That is written with a
//! last digit in base 64, from `0` to `o`, after any higher digits in base 15, from `p` to `~`.
//! `*` and a count stand for so many zeros.

const LAST_DIGITS: std::ops::RangeInclusive<u8> = b'0'..=b'o';
const HIGHER_DIGITS: std::ops::RangeInclusive<u8> = b'p'..=b'~';
const ZEROS: u8 = b'*';

pub(super) fn encode(numbers: &[i16]) -> String {
    let mut text = String::new();
    for run in numbers.chunk_by(|&a, &b| a == 0 && b == 0) {
        if run.len() > 1 {
            text.push(ZEROS.into());
            write(run.len() as u32, &mut text);
        } else {
            write(u32::from(((run[0] << 1) ^ (run[0] >> 15)) as u16), &mut text);
        }
    }
    text
}

fn write(number: u32, text: &mut String) {
    let higher = number / 64;
    for place in (0..higher.checked_ilog(15).map_or(0, |top| top + 1)).rev() {
        text.push((HIGHER_DIGITS.start() + (higher / 15_u32.pow(place) % 15) as u8).into());
    }
    text.push((LAST_DIGITS.start() + (number % 64) as u8).into());
}

/// The numbers, if `text` holds exactly `count`.
pub(super) fn decode(text: &[u8], count: usize) -> Option<Vec<i16>> {
    let mut numbers = Vec::with_capacity(count);
    let (mut higher, mut is_run) = (0_u32, false);
    for &letter in text {
        if letter == ZEROS {
            is_run = true;
        } else if HIGHER_DIGITS.contains(&letter) {
            higher =
                higher.checked_mul(15)?.checked_add((letter - HIGHER_DIGITS.start()).into())?;
        } else if LAST_DIGITS.contains(&letter) {
            let number = higher.checked_mul(64)? + u32::from(letter - LAST_DIGITS.start());
            let room = count.checked_sub(numbers.len()).filter(|&room| room > 0)?;
            if is_run {
                numbers.resize(numbers.len() + (number as usize).min(room + 1), 0);
            } else {
                let number = u16::try_from(number).ok()?;
                numbers.push((number >> 1) as i16 ^ -((number & 1) as i16));
            }
            (higher, is_run) = (0, false);
        } else {
            return None;
        }
    }
    (numbers.len() == count).then_some(numbers)
}

/// The 64-bit FNV-1a hash.
pub(super) fn checksum(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3);
    bytes.into_iter().fold(0xCBF2_9CE4_8422_2325, mix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_number_and_every_run_of_zeros_comes_back() {
        let mut numbers: Vec<i16> = (i16::MIN..=i16::MAX).collect();
        for zeros in [1, 2, 63, 64, 100_000] {
            numbers.extend(std::iter::repeat_n(0, zeros).chain([7]));
        }
        let text = encode(&numbers);
        assert_eq!(decode(text.as_bytes(), numbers.len()).as_ref(), Some(&numbers));
        assert_eq!(decode(text.as_bytes(), numbers.len() - 1), None);
        assert_eq!(decode(text.as_bytes(), numbers.len() + 1), None);
        assert_eq!(encode(&[0, 0, 0, -1, 1, 32]), "*312q0");
    }
}
