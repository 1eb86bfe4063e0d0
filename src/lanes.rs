//! Four bitboards side by side, one for each direction in which a line can run.
//!
//! Code that is written for [`Lanes`] is compiled twice: for any processor, and for those with AVX2,
//! where an operation on all four is one instruction. [`with_lanes`] chooses at run time.
//! That is the reason for the unsafe code here: solves of generated positions are 1.2 times as fast
//! with it as without, in Othello and in Connect Four. Learned evaluators use it for the compiler's own vector code.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// Four words. The operators work on each, a sum wraps, and a shift must be by less than 64.
///
/// Only lanes can make more lanes, so that holding some proves that the processor can use them.
pub(crate) trait Lanes:
    Copy
    + Add<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<Output = Self>
    + Shr<Output = Self>
{
    fn of(self, words: [u64; 4]) -> Self;

    fn words(self) -> [u64; 4];

    #[inline(always)]
    fn doubled(self) -> Self {
        self + self
    }

    /// The bits that are in any word.
    fn union(self) -> u64;

    /// The [`union`](Self::union) in every word. That is quicker than the way through a single word.
    #[inline(always)]
    fn merged(self) -> Self {
        self.splat(self.union())
    }

    #[inline(always)]
    fn splat(self, word: u64) -> Self {
        self.of([word; 4])
    }

    #[inline(always)]
    fn count_ones(self) -> u32 {
        let [a, b, c, d] = self.words();
        a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()
    }

    /// The bits that are in every word, in each of them.
    #[inline(always)]
    fn intersection(self) -> Self {
        !(!self).merged()
    }
}

/// Which lanes this processor has. A position keeps it, as asking takes longer than reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Processor {
    #[cfg(target_arch = "x86_64")]
    pub avx2: Option<avx2::Detected>,
}

impl Processor {
    #[inline]
    pub fn detect() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            avx2: avx2::Detected::new(),
        }
    }

    #[cfg(test)]
    pub const PORTABLE: Self = Self {
        #[cfg(target_arch = "x86_64")]
        avx2: None,
    };
}

/// Computes `body` with the best lanes that `processor` has. Whatever is inlined into it also gets
/// the instructions that count bits. Whatever is not inlined is slow with lanes, so keep them out of
/// closures and of functions that are not `#[inline(always)]`.
macro_rules! with_lanes {
    ($processor:expr, |$lanes:ident| $body:expr) => {
        match $processor {
            #[cfg(target_arch = "x86_64")]
            $crate::lanes::Processor { avx2: Some(avx2) } => avx2.run(
                #[inline(always)]
                move |$lanes| $body,
            ),
            _ => $crate::lanes::Portable::run(
                #[inline(always)]
                move |$lanes| $body,
            ),
        }
    };
}

pub(crate) use with_lanes;

macro_rules! operators {
    ($lanes:ty, |$a:ident, $b:ident| $($name:ident $method:ident $result:expr;)+) => {$(
        impl std::ops::$name for $lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self, other);
                $result
            }
        }
    )+};
}

#[derive(Clone, Copy)]
pub(crate) struct Portable([u64; 4]);

impl Portable {
    // Inlined beside the call of the other path, it would crowd the search's loops for nothing.
    #[cfg_attr(target_arch = "x86_64", inline(never))]
    #[cfg_attr(not(target_arch = "x86_64"), inline(always))]
    pub fn run<R>(body: impl FnOnce(Self) -> R) -> R {
        body(Self([0; 4]))
    }

    #[inline(always)]
    fn zip(self, Self(b): Self, join: impl Fn(u64, u64) -> u64) -> Self {
        let a = self.0;
        Self([join(a[0], b[0]), join(a[1], b[1]), join(a[2], b[2]), join(a[3], b[3])])
    }
}

operators!(Portable, |a, b|
    Add add a.zip(b, u64::wrapping_add);
    BitAnd bitand a.zip(b, |a, b| a & b);
    BitOr bitor a.zip(b, |a, b| a | b);
    BitXor bitxor a.zip(b, |a, b| a ^ b);
    Shl shl a.zip(b, |a, b| a << b);
    Shr shr a.zip(b, |a, b| a >> b);
);

impl Not for Portable {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.zip(self, |word, _| !word)
    }
}

impl Lanes for Portable {
    #[inline(always)]
    fn of(self, words: [u64; 4]) -> Self {
        Self(words)
    }

    #[inline(always)]
    fn words(self) -> [u64; 4] {
        self.0
    }

    #[inline(always)]
    fn union(self) -> u64 {
        self.0[0] | self.0[1] | self.0[2] | self.0[3]
    }
}

// SAFETY: every unsafe block here only needs the features that `Detected::new` tests for. A `Vector`
// comes from another or from `Detected::run`, so wherever one exists the processor has them.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
pub(crate) mod avx2 {
    use std::arch::x86_64::*;

    use super::Lanes;

    /// Proof that the processor has AVX2, and the bit instructions of its generation.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Detected(());

    impl Detected {
        #[inline]
        pub fn new() -> Option<Self> {
            let has_all = is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("popcnt");
            has_all.then_some(Self(()))
        }

        #[inline(always)]
        pub fn run<R>(self, body: impl FnOnce(Vector) -> R) -> R {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn enabled<R>(body: impl FnOnce(Vector) -> R) -> R {
                body(Vector(_mm256_setzero_si256()))
            }
            unsafe { enabled(body) }
        }
    }

    #[derive(Clone, Copy)]
    pub struct Vector(__m256i);

    operators!(Vector, |a, b|
        Add add Self(unsafe { _mm256_add_epi64(a.0, b.0) });
        BitAnd bitand Self(unsafe { _mm256_and_si256(a.0, b.0) });
        BitOr bitor Self(unsafe { _mm256_or_si256(a.0, b.0) });
        BitXor bitxor Self(unsafe { _mm256_xor_si256(a.0, b.0) });
        Shl shl Self(unsafe { _mm256_sllv_epi64(a.0, b.0) });
        Shr shr Self(unsafe { _mm256_srlv_epi64(a.0, b.0) });
    );

    impl std::ops::Not for Vector {
        type Output = Self;

        #[inline(always)]
        fn not(self) -> Self {
            Self(unsafe { _mm256_xor_si256(self.0, _mm256_set1_epi64x(-1)) })
        }
    }

    impl Lanes for Vector {
        #[inline(always)]
        fn of(self, [a, b, c, d]: [u64; 4]) -> Self {
            Self(unsafe { _mm256_set_epi64x(d as i64, c as i64, b as i64, a as i64) })
        }

        #[inline(always)]
        fn words(self) -> [u64; 4] {
            // SAFETY: both types are 32 bytes, for which any bits will do.
            unsafe { std::mem::transmute(self.0) }
        }

        #[inline(always)]
        fn merged(self) -> Self {
            let pairs = self | Self(unsafe { _mm256_shuffle_epi32::<0b0100_1110>(self.0) });
            pairs | Self(unsafe { _mm256_permute2x128_si256::<1>(pairs.0, pairs.0) })
        }

        #[inline(always)]
        fn union(self) -> u64 {
            unsafe {
                let (low, high) =
                    (_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
                let pair = _mm_or_si128(low, high);
                _mm_cvtsi128_si64(_mm_or_si128(pair, _mm_unpackhi_epi64(pair, pair))) as u64
            }
        }
    }
}
