#pragma once
/* Glibc has two of these, and the plain symbol is not the one that WASI declares. */
#ifndef __APPLE_CC__
#define strerror_r __wasi_strerror_r
#endif
#include_next <string.h>
#undef strerror_r
