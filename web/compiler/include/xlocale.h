/* What the C++ library calls on macOS. */
#pragma once
#ifndef __APPLE_CC__
#error "Linux has no xlocale.h: include locale.h"
#endif
#include <locale.h>
#include <stdlib.h>
#include <wchar.h>

__BEGIN_DECLS
int ___mb_cur_max_l(locale_t);
#define MB_CUR_MAX_L(locale) (___mb_cur_max_l(locale))
struct lconv *localeconv_l(locale_t);
float strtof_l(const char *, char **, locale_t);
double strtod_l(const char *, char **, locale_t);
long double strtold_l(const char *, char **, locale_t);
int snprintf_l(char *, size_t, locale_t, const char *, ...), asprintf_l(char **, locale_t, const char *, ...);
wint_t btowc_l(int, locale_t);
int wctob_l(wint_t, locale_t), mbtowc_l(wchar_t *, const char *, size_t, locale_t);
size_t mbrlen_l(const char *, size_t, mbstate_t *, locale_t);
size_t mbrtowc_l(wchar_t *, const char *, size_t, mbstate_t *, locale_t);
size_t mbsrtowcs_l(wchar_t *, const char **, size_t, mbstate_t *, locale_t);
size_t mbsnrtowcs_l(wchar_t *, const char **, size_t, size_t, mbstate_t *, locale_t);
size_t wcrtomb_l(char *, wchar_t, mbstate_t *, locale_t);
size_t wcsnrtombs_l(char *, const wchar_t **, size_t, size_t, mbstate_t *, locale_t);
__END_DECLS
