#pragma once
#include_next <time.h>

#undef CLOCK_SGI_CYCLE
#ifdef __APPLE_CC__
#undef CLOCKS_PER_SEC
#define CLOCKS_PER_SEC ((clock_t)1000000)
#undef CLOCK_REALTIME_COARSE
#undef CLOCK_MONOTONIC_COARSE
#undef CLOCK_BOOTTIME
#undef CLOCK_REALTIME_ALARM
#undef CLOCK_BOOTTIME_ALARM
#undef CLOCK_TAI
#undef TIMER_ABSTIME
#undef CLOCK_REALTIME
#undef CLOCK_MONOTONIC
#undef CLOCK_MONOTONIC_RAW
#undef CLOCK_PROCESS_CPUTIME_ID
#undef CLOCK_THREAD_CPUTIME_ID
#define CLOCK_REALTIME __realtime
#define CLOCK_MONOTONIC __monotonic
#define CLOCK_PROCESS_CPUTIME_ID __process_time
#define CLOCK_THREAD_CPUTIME_ID __thread_time
#endif
