/* The headers of this folder lie over WASI's, and give the types, values and symbols of glibc on x86-64, or of macOS on
   AArch64. WASI's declare the functions. They know macOS by __APPLE_CC__, since a program may well set __APPLE__ to
   try its own branches. */
#pragma once

/* On macOS, -std=c17 and its like hide nothing of POSIX. */
#if defined(__APPLE_CC__) && !defined(_POSIX_C_SOURCE) && !defined(_XOPEN_SOURCE)
#define _BSD_SOURCE 1
#define _XOPEN_SOURCE 700
#endif
#include_next <features.h>

#ifdef __cplusplus
#define __BEGIN_DECLS extern "C" {
#define __END_DECLS }
#else
#define __BEGIN_DECLS
#define __END_DECLS
#endif

/* The C++ library asks which C library it stands on. */
#ifndef __APPLE_CC__
#define __GLIBC__ 2
#define __GLIBC_MINOR__ 36
#define __GLIBC_PREREQ(major, minor) ((major) * 1000 + (minor) <= 2036)
#endif
