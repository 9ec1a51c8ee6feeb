#pragma once
#include <features.h>
#include <stdint.h>
#include <bits/formats.h>
#define __NEED_wchar_t
#include <bits/alltypes.h>

__BEGIN_DECLS
typedef struct { intmax_t quot, rem; } imaxdiv_t;
intmax_t imaxabs(intmax_t);
imaxdiv_t imaxdiv(intmax_t, intmax_t);
intmax_t strtoimax(const char *, char **, int), wcstoimax(const wchar_t *, wchar_t **, int);
uintmax_t strtoumax(const char *, char **, int), wcstoumax(const wchar_t *, wchar_t **, int);
__END_DECLS
