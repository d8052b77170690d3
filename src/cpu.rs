//! Run-time choice of processor instructions, so that one binary is fast and starts anywhere.

/// Calls `work(a, b, c)`, compiled for the best instruction set that this processor has.
///
/// Only code inlined into `work` benefits. So mark the hot functions below it
/// `#[inline(always)]`, and send each recursive call through here again. The arguments are passed
/// rather than captured so that they travel in registers.
#[inline(always)]
pub fn with_best_isa<A, B, C, T>(a: A, b: B, c: C, work: impl FnOnce(A, B, C) -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if !x86::IS_BUILT_FOR_V3 && *x86::IS_V3 {
        #[allow(unsafe_code)]
        // SAFETY: the processor has every feature that the function is compiled with. Without
        // them there is no population count, which move counting and evaluation are made of.
        return unsafe { x86::with_v3(a, b, c, work) };
    }
    with_baseline(a, b, c, work)
}

/// Calls an `#[inline(always)]` function of three arguments through [`with_best_isa`].
macro_rules! call_with_best_isa {
    ($function:path, $a:expr, $b:expr, $c:expr) => {
        $crate::cpu::with_best_isa(
            $a,
            $b,
            $c,
            #[inline(always)]
            |a, b, c| $function(a, b, c),
        )
    };
}
pub(crate) use call_with_best_isa;

/// As [`with_best_isa`], for a loop that the compiler can vectorise: it also gets AVX-512.
#[inline(always)]
pub fn vectorised<A, B, T>(a: A, b: B, work: impl FnOnce(A, B) -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if *x86::HAS_AVX512 {
        #[allow(unsafe_code)]
        // SAFETY: the processor has every feature that the function is compiled with. Eight lanes
        // are what make bulk counting pay.
        return unsafe { x86::with_avx512(a, b, work) };
    }
    with_best_isa(
        a,
        b,
        (),
        #[inline(always)]
        |a, b, ()| work(a, b),
    )
}

#[inline(never)]
fn with_baseline<A, B, C, T>(a: A, b: B, c: C, work: impl FnOnce(A, B, C) -> T) -> T {
    work(a, b, c)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::is_x86_feature_detected as has;
    use std::sync::LazyLock;

    /// Then the baseline is with_best_isa already, and a second copy would only double the time to compile.
    pub const IS_BUILT_FOR_V3: bool = cfg!(all(
        target_feature = "avx2",
        target_feature = "bmi1",
        target_feature = "bmi2",
        target_feature = "lzcnt",
        target_feature = "popcnt"
    ));

    pub static IS_V3: LazyLock<bool> =
        LazyLock::new(|| has!("avx2") && has!("bmi1") && has!("bmi2") && has!("lzcnt") && has!("popcnt"));

    pub static HAS_AVX512: LazyLock<bool> =
        LazyLock::new(|| *IS_V3 && has!("avx512f") && has!("avx512bw") && has!("avx512vl"));

    #[inline(never)]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512vl")]
    pub fn with_avx512<A, B, T>(a: A, b: B, work: impl FnOnce(A, B) -> T) -> T {
        work(a, b)
    }

    #[inline(never)]
    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub fn with_v3<A, B, C, T>(a: A, b: B, c: C, work: impl FnOnce(A, B, C) -> T) -> T {
        work(a, b, c)
    }
}
