/* Threads, mutexes, conditions and keys, which is what the C++ library needs. */
#pragma once
#include <sched.h>
#include <time.h>
#define __NEED_clockid_t
#include <bits/alltypes.h>

__BEGIN_DECLS
#ifdef __APPLE_CC__
typedef struct _opaque_pthread_t *pthread_t;
typedef struct _opaque_pthread_attr_t { long __signature; char __bytes[56]; } pthread_attr_t;
typedef struct _opaque_pthread_mutex_t { long __signature; char __bytes[56]; } pthread_mutex_t;
typedef struct _opaque_pthread_mutexattr_t { long __signature; char __bytes[8]; } pthread_mutexattr_t;
typedef struct _opaque_pthread_cond_t { long __signature; char __bytes[40]; } pthread_cond_t;
typedef struct _opaque_pthread_condattr_t { long __signature; char __bytes[8]; } pthread_condattr_t;
typedef struct _opaque_pthread_once_t { long __signature; char __bytes[8]; } pthread_once_t;
typedef unsigned long pthread_key_t;
#define PTHREAD_MUTEX_INITIALIZER {0x32aaaba7, {0}}
#define PTHREAD_COND_INITIALIZER {0x3cb0b1bb, {0}}
#define PTHREAD_ONCE_INIT {0x30b1bcba, {0}}
#define PTHREAD_MUTEX_RECURSIVE 2
#else
typedef unsigned long pthread_t;
typedef union pthread_attr_t { long __words[7]; } pthread_attr_t;
typedef union { long __words[5]; } pthread_mutex_t;
typedef union { int __word; } pthread_mutexattr_t;
typedef union { long __words[6]; } pthread_cond_t;
typedef union { int __word; } pthread_condattr_t;
typedef int pthread_once_t;
typedef unsigned pthread_key_t;
#define PTHREAD_MUTEX_INITIALIZER {{0}}
#define PTHREAD_COND_INITIALIZER {{0}}
#define PTHREAD_ONCE_INIT 0
#define PTHREAD_MUTEX_RECURSIVE 1
#endif

int pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
int pthread_join(pthread_t, void **), pthread_detach(pthread_t), pthread_equal(pthread_t, pthread_t);
__attribute__((__noreturn__)) void pthread_exit(void *);
pthread_t pthread_self(void);
int pthread_once(pthread_once_t *, void (*)(void));

int pthread_mutexattr_init(pthread_mutexattr_t *), pthread_mutexattr_destroy(pthread_mutexattr_t *);
int pthread_mutexattr_settype(pthread_mutexattr_t *, int);
int pthread_mutex_init(pthread_mutex_t *, const pthread_mutexattr_t *), pthread_mutex_destroy(pthread_mutex_t *);
int pthread_mutex_lock(pthread_mutex_t *), pthread_mutex_trylock(pthread_mutex_t *);
int pthread_mutex_unlock(pthread_mutex_t *);

int pthread_cond_init(pthread_cond_t *, const pthread_condattr_t *), pthread_cond_destroy(pthread_cond_t *);
int pthread_cond_signal(pthread_cond_t *), pthread_cond_broadcast(pthread_cond_t *);
int pthread_cond_wait(pthread_cond_t *, pthread_mutex_t *);
int pthread_cond_timedwait(pthread_cond_t *, pthread_mutex_t *, const struct timespec *);
#ifndef __APPLE_CC__
int pthread_cond_clockwait(pthread_cond_t *, pthread_mutex_t *, clockid_t, const struct timespec *);
#endif

int pthread_key_create(pthread_key_t *, void (*)(void *)), pthread_setspecific(pthread_key_t, const void *);
void *pthread_getspecific(pthread_key_t);
__END_DECLS
