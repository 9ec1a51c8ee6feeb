#pragma once
#ifdef __APPLE_CC__
typedef union { char __bytes[128]; long long __aligned; } __mbstate_t;
#else
typedef struct { int __count; unsigned __value; } __mbstate_t;
#endif
typedef __mbstate_t mbstate_t;
