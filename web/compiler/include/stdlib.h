#pragma once
#ifdef __APPLE_CC__
/* These take other arguments there. */
#define qsort_r __wasi_qsort_r
#define strtof_l __wasi_strtof_l
#define strtod_l __wasi_strtod_l
#define strtold_l __wasi_strtold_l
#endif
#include_next <stdlib.h>
#undef qsort_r
#undef strtof_l
#undef strtod_l
#undef strtold_l

/* Many programs count on this, for int32_t or ssize_t. */
#ifndef __STRICT_ANSI__
#include <sys/types.h>
#endif

__BEGIN_DECLS
/* That nothing else points to a new block matters to many passes. */
__attribute__((__malloc__)) void *malloc(size_t), *calloc(size_t, size_t), *aligned_alloc(size_t, size_t);

#ifdef __APPLE_CC__
char *realpath(const char *, char *) __asm__("_realpath$DARWIN_EXTSN");
extern int __mb_cur_max;
#undef MB_CUR_MAX
#define MB_CUR_MAX __mb_cur_max
#endif
__END_DECLS
