#pragma once
/* What WASI's header gets wrong is declared under other names. */
#define fpos_t __wasi_fpos_t
#define fgetpos __wasi_fgetpos
#define fsetpos __wasi_fsetpos
#define _G_fpos64_t __wasi_fpos
#define stdin __wasi_stdin
#define stdout __wasi_stdout
#define stderr __wasi_stderr
#ifdef __APPLE_CC__
#define setbuffer __wasi_setbuffer
#define setlinebuf __wasi_setlinebuf
#endif
#include_next <stdio.h>
#undef setbuffer
#undef setlinebuf
#undef fpos_t
#undef fgetpos
#undef fsetpos
#undef _G_fpos64_t
#undef stdin
#undef stdout
#undef stderr
#undef BUFSIZ
#undef FOPEN_MAX
#undef TMP_MAX
#undef L_ctermid
#undef L_cuserid

__BEGIN_DECLS
#ifdef __APPLE_CC__
typedef long long fpos_t;
#define stdin __stdinp
#define stdout __stdoutp
#define stderr __stderrp
#undef FILENAME_MAX
#undef L_tmpnam
#undef P_tmpdir
#define BUFSIZ 1024
#define FILENAME_MAX 1024
#define FOPEN_MAX 20
#define L_tmpnam 1024
#define TMP_MAX 308915776
#else
typedef struct _G_fpos_t { long __position; int __state[2]; } fpos_t;
#define stdin stdin
#define stdout stdout
#define stderr stderr
#define BUFSIZ 8192
#define FOPEN_MAX 16
#define TMP_MAX 238328

/* Under their plain names, these read %a as C89 did. */
int scanf(const char *, ...) __asm__("__isoc99_scanf");
int fscanf(FILE *, const char *, ...) __asm__("__isoc99_fscanf");
int sscanf(const char *, const char *, ...) __asm__("__isoc99_sscanf");
int vscanf(const char *, __builtin_va_list) __asm__("__isoc99_vscanf");
int vfscanf(FILE *, const char *, __builtin_va_list) __asm__("__isoc99_vfscanf");
int vsscanf(const char *, const char *, __builtin_va_list) __asm__("__isoc99_vsscanf");
#endif

extern FILE *stdin, *stdout, *stderr;
int fgetpos(FILE *, fpos_t *), fsetpos(FILE *, const fpos_t *);
__END_DECLS
