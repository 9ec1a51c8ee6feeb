/* The few calls that small programs make. */
#pragma once
#include <sys/types.h>
#define __need_NULL
#include <stddef.h>

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

__BEGIN_DECLS
ssize_t read(int, void *, size_t), write(int, const void *, size_t);
int close(int), isatty(int), usleep(unsigned);
unsigned sleep(unsigned);
pid_t fork(void), getpid(void);
__attribute__((__noreturn__)) void _exit(int);
__END_DECLS
