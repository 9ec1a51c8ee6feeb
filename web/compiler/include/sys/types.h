#pragma once
#include <features.h>
#define __NEED_size_t
#define __NEED_ssize_t
#define __NEED_off_t
#define __NEED_pid_t
#define __NEED_time_t
#define __NEED_clock_t
#define __NEED_suseconds_t
#define __NEED_int8_t
#define __NEED_int16_t
#define __NEED_int32_t
#define __NEED_int64_t
#include <bits/alltypes.h>

#ifndef __STRICT_ANSI__
typedef unsigned short ushort;
typedef unsigned uint;
#ifndef __APPLE_CC__
typedef unsigned long ulong;
#endif
#endif
