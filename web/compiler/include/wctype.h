#pragma once
#ifdef __APPLE_CC__
#define wctrans_t __wasi_wctrans_t
#define wctrans __wasi_wctrans
#define towctrans __wasi_towctrans
#define wctrans_l __wasi_wctrans_l
#define towctrans_l __wasi_towctrans_l
#endif
#include_next <wctype.h>
#undef wctrans_t
#undef wctrans
#undef towctrans
#undef wctrans_l
#undef towctrans_l

#undef WEOF
#define WEOF ((wint_t)-1)

#ifdef __APPLE_CC__
__BEGIN_DECLS
typedef int wctrans_t;
wctrans_t wctrans(const char *);
wint_t towctrans(wint_t, wctrans_t);
__END_DECLS
#endif
