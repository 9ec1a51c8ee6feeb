#pragma once
#if defined(__cplusplus) && !defined(__APPLE_CC__)
/* The C++ library declares it again, as glibc has it. */
extern "C" double lgamma_r(double, int *) throw();
#define lgamma_r __wasi_lgamma_r
#endif

/* With WASI's changes, isnan and its like are the compiler's own. */
#undef __wasilibc_unmodified_upstream
#include_next <math.h>
#define __wasilibc_unmodified_upstream 1

#undef lgamma_r
#undef math_errhandling
#undef HUGE
#ifdef __APPLE_CC__
#undef FP_NAN
#undef FP_INFINITE
#undef FP_ZERO
#undef FP_NORMAL
#undef FP_SUBNORMAL
#define FP_NAN 1
#define FP_INFINITE 2
#define FP_ZERO 3
#define FP_NORMAL 4
#define FP_SUBNORMAL 5
#define FP_FAST_FMA 1
#define FP_FAST_FMAF 1
#define FP_FAST_FMAL 1
#define math_errhandling MATH_ERREXCEPT
#else
#undef isinf
#define isinf(x) __builtin_isinf_sign(x)
#if defined(__FAST_MATH__)
#define math_errhandling 0
#elif defined(__NO_MATH_ERRNO__)
#define math_errhandling MATH_ERREXCEPT
#else
#define math_errhandling (MATH_ERRNO | MATH_ERREXCEPT)
#endif
#endif
