#pragma once
#include <sys/types.h>
#define __NEED_struct_timeval
#include <bits/alltypes.h>

__BEGIN_DECLS
int gettimeofday(struct timeval *, void *);
__END_DECLS
