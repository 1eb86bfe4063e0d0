//! The keys by which moves can be ranked.

use std::cmp::Reverse;

/// A key by which moves are ranked, highest first: an integer, a float, a `bool`, or
/// [`Reverse`] of a key for lowest first. NaN ranks last.
///
/// A tuple of two to four keys is a key too. Its first member decides, and each later one breaks
/// the ties that are left.
#[diagnostic::on_unimplemented(
    message = "moves cannot be ranked by `{Self}`",
    note = "return an integer, a float, a bool, or a tuple of two to four of those, the weightiest first"
)]
pub trait Priority: Levels {}

pub(super) use sealed::Levels;

mod sealed {
    /// A key as a list of integers, which sorts lexicographically as the key does.
    pub trait Levels {
        /// The length of the list.
        const PARTS: usize;

        /// The integer at the place `part`, where 0 is the weightiest.
        fn level(&self, part: usize) -> i64;
    }
}

macro_rules! priority {
    ($($key:ty),+ => |$value:ident| $level:expr) => {$(
        impl Priority for $key {}

        impl Levels for $key {
            const PARTS: usize = 1;

            #[inline]
            fn level(&self, _: usize) -> i64 {
                let $value = *self;
                $level
            }
        }
    )+};
}

priority!(bool, u8, u16, u32, i8, i16, i32 => |key| i64::from(key));
priority!(i64 => |key| key);
priority!(isize => |key| key as i64);
priority!(u64 => |key| key as i64 ^ i64::MIN);
priority!(usize => |key| (key as u64).level(0));
priority!(f32 => |key| crate::score::Ranked::to_raw(key).map_or(i64::MIN, i64::from));
priority!(f64 => |key| crate::score::Ranked::to_raw(key).unwrap_or(i64::MIN));

impl<K: Priority> Priority for Reverse<K> {}

impl<K: Priority> Levels for Reverse<K> {
    const PARTS: usize = K::PARTS;

    #[inline]
    fn level(&self, part: usize) -> i64 {
        !self.0.level(part)
    }
}

/// `None` stands for the key of a move that a stopped search had no time to rank.
impl<K: Priority> Levels for Option<K> {
    const PARTS: usize = K::PARTS;

    #[inline]
    fn level(&self, part: usize) -> i64 {
        self.as_ref().map_or(0, |key| key.level(part))
    }
}

macro_rules! tuple {
    ($($member:ident $index:tt),+; $last:ident $last_index:tt) => {
        impl<$($member: Priority,)+ $last: Priority> Priority for ($($member,)+ $last) {}

        impl<$($member: Priority,)+ $last: Priority> Levels for ($($member,)+ $last) {
            const PARTS: usize = $($member::PARTS +)+ $last::PARTS;

            #[inline]
            fn level(&self, mut part: usize) -> i64 {
                $(
                    if part < $member::PARTS {
                        return self.$index.level(part);
                    }
                    part -= $member::PARTS;
                )+
                self.$last_index.level(part)
            }
        }
    };
}

tuple!(A 0; B 1);
tuple!(A 0, B 1; C 2);
tuple!(A 0, B 1, C 2; D 3);
