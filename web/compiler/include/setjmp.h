#pragma once
#include <features.h>

__BEGIN_DECLS
#ifdef __APPLE_CC__
typedef int jmp_buf[48];
#define setjmp setjmp
#else
typedef struct __jmp_buf_tag { long __words[25]; } jmp_buf[1];
#define setjmp(buffer) _setjmp(buffer)
#endif
__attribute__((__returns_twice__)) int (setjmp)(jmp_buf), _setjmp(jmp_buf);
__attribute__((__noreturn__)) void longjmp(jmp_buf, int), _longjmp(jmp_buf, int);
__END_DECLS
