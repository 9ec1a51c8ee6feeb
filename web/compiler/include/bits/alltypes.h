/* A header asks for a type by defining __NEED_x. WASI's list then skips those that are marked as __DEFINED_x. */
#define __DEFINED_int64_t
#define __DEFINED_uint64_t
#define __DEFINED_intmax_t
#define __DEFINED_uintmax_t
#define __DEFINED_off_t
#define __DEFINED_time_t
#define __DEFINED_clock_t
#define __DEFINED_clockid_t
#define __DEFINED_suseconds_t
#define __DEFINED_wctype_t
#define __DEFINED_struct__IO_FILE

#ifdef __NEED_int64_t
typedef __INT64_TYPE__ int64_t;
typedef __UINT64_TYPE__ uint64_t;
typedef __INTMAX_TYPE__ intmax_t;
typedef __UINTMAX_TYPE__ uintmax_t;
#endif
#ifdef __NEED_off_t
typedef __INT64_TYPE__ off_t;
#endif
#ifdef __NEED_time_t
typedef long time_t;
#endif
#ifdef __NEED_mbstate_t
#define __DEFINED_mbstate_t
#include <bits/types/mbstate_t.h>
#endif

#ifdef __APPLE_CC__
#define __DEFINED_FILE
#define __DEFINED_locale_t
#ifdef __NEED_FILE
typedef struct __sFILE FILE;
#endif
#ifdef __NEED_locale_t
typedef struct _xlocale *locale_t;
#endif
#ifdef __NEED_clock_t
typedef unsigned long clock_t;
#endif
#if defined(__NEED_clockid_t) && !defined(__has_clockid_t)
#define __has_clockid_t
typedef enum { __realtime, __monotonic = 6, __process_time = 12, __thread_time = 16 } clockid_t;
#endif
#ifdef __NEED_suseconds_t
typedef int suseconds_t;
#endif
#ifdef __NEED_wctype_t
typedef unsigned wctype_t;
#endif
#else
#ifdef __NEED_clock_t
typedef long clock_t;
#endif
#ifdef __NEED_clockid_t
typedef int clockid_t;
#endif
#ifdef __NEED_suseconds_t
typedef long suseconds_t;
#endif
#ifdef __NEED_wctype_t
typedef unsigned long wctype_t;
#endif
#endif

/* Switches off what WASI changed in musl, also when math.h has switched it on. */
#pragma push_macro("__wasilibc_unmodified_upstream")
#define __wasilibc_unmodified_upstream 1
#include_next <bits/alltypes.h>
#pragma pop_macro("__wasilibc_unmodified_upstream")
