/* Clang's own limits.h has the limits of the integer types. */
#pragma once
#include <features.h>

#ifdef __APPLE_CC__
#define MB_LEN_MAX 6
#else
#define MB_LEN_MAX 16
#endif

#if defined(_XOPEN_SOURCE) || defined(_POSIX_C_SOURCE) || defined(_GNU_SOURCE) || defined(_BSD_SOURCE)
#define SSIZE_MAX __LONG_MAX__
#define NAME_MAX 255
#ifdef __APPLE_CC__
#define PATH_MAX 1024
#else
#define PATH_MAX 4096
#endif
#endif
