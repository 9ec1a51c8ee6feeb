#include <features.h>
#undef assert

__BEGIN_DECLS
#ifdef __APPLE_CC__
__attribute__((__noreturn__, __cold__)) void __assert_rtn(const char *, const char *, int, const char *);
#define __assert_failed(text) __assert_rtn(__func__, __FILE__, __LINE__, text)
#else
__attribute__((__noreturn__, __nothrow__)) void __assert_fail(const char *, const char *, unsigned, const char *);
#define __assert_failed(text) __assert_fail(text, __FILE__, __LINE__, __extension__ __PRETTY_FUNCTION__)
#endif
__END_DECLS

#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __assert_failed(#__VA_ARGS__))
#endif

#if __STDC_VERSION__ >= 201112L && __STDC_VERSION__ < 202311L
#define static_assert _Static_assert
#endif
