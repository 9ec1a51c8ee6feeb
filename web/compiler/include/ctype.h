#pragma once
#include_next <ctype.h>

/* WASI's macros know only the C locale, and a call reads better. */
#undef isalpha
#undef isdigit
#undef islower
#undef isupper
#undef isprint
#undef isgraph
#undef isspace
#undef isascii

/* The bits of the system's table of characters, which the C++ library tests in place. */
#ifdef __APPLE_CC__
#define _CTYPE_A 0x100L
#define _CTYPE_C 0x200L
#define _CTYPE_D 0x400L
#define _CTYPE_L 0x1000L
#define _CTYPE_P 0x2000L
#define _CTYPE_S 0x4000L
#define _CTYPE_U 0x8000L
#define _CTYPE_X 0x10000L
#define _CTYPE_B 0x20000L
#define _CTYPE_R 0x40000L
#else
enum {
  _ISblank = 0x1, _IScntrl = 0x2, _ISpunct = 0x4, _ISupper = 0x100, _ISlower = 0x200,
  _ISalpha = 0x400, _ISdigit = 0x800, _ISxdigit = 0x1000, _ISspace = 0x2000, _ISprint = 0x4000
};
#ifdef __cplusplus
#define BIG_ENDIAN 4321
#define LITTLE_ENDIAN 1234
#define BYTE_ORDER LITTLE_ENDIAN
#endif
#endif
