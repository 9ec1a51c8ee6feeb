// Volatile accesses, counted by a page that faults on each one.
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>

struct Registers { int status, data[7]; };

static sigjmp_buf resume;
static char *page;
static volatile long touched;

static void on_fault(int number, siginfo_t *info, void *context) {
  touched = (char *)info->si_addr - page;
  siglongjmp(resume, 1);
}

static void unused_load(volatile int *p) { (void)p[1]; }
static void overwritten(volatile int *p) { p[2] = 1, p[3] = 2, p[2] = 3; }
static void same_value(volatile int *p) { p[4] = p[4]; }
static void dead_loop(volatile int *p) { for (int i = 5; i < 9; i++) (void)p[i]; }
static void times_zero(volatile int *p) { touched = p[6] * 0 - 1; }
static void not_taken(volatile int *p) { for (int i = 0; i < 4; i++) if (touched > 0) touched += p[7]; }
static void whole_struct(volatile int *p) { struct Registers copy = *(volatile struct Registers *)p; (void)copy; }

static void (*const probes[])(volatile int *) = {unused_load, overwritten, same_value, dead_loop, times_zero, not_taken};

static volatile sig_atomic_t ticks;
static void on_tick(int number) { ticks++; }

static long first_touch(void (*probe)(volatile int *)) {
  touched = -1;
  if (!sigsetjmp(resume, 1)) probe((volatile int *)page);
  return touched;
}

int main(void) {
  page = mmap(0, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, 0);
  for (int i = 0; i < 6; i++) printf("%ld\n", first_touch(probes[i]));
  printf("%d\n", first_touch(whole_struct) >= 0);

  signal(SIGUSR1, on_tick);
  int turns = 0;
  for (; ticks < 3; turns++) raise(SIGUSR1);
  printf("%d\n", turns);
}
