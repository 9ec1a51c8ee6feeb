#pragma once
#include <features.h>
#include <bits/errno.h>

__BEGIN_DECLS
#ifdef __APPLE_CC__
int *__error(void);
#define errno (*__error())
#else
__attribute__((__const__, __nothrow__)) int *__errno_location(void);
#define errno (*__errno_location())
#endif
__END_DECLS
