// Variable arguments of every class, and vectors whose passing depends on the caller's features.
#include <stdarg.h>
#include <stdio.h>

struct Small { char tag; float weight; };
struct Large { long cells[5]; };

static double take(const char *kinds, va_list rest) {
  double total = 0;
  for (; *kinds; kinds++) {
    if (*kinds == 'i') total += va_arg(rest, int);
    if (*kinds == 'd') total += va_arg(rest, double);
    if (*kinds == 'L') total += va_arg(rest, long double);
    if (*kinds == 's') total += va_arg(rest, struct Small).weight;
    if (*kinds == 'l') total += va_arg(rest, struct Large).cells[4];
    if (*kinds == 'p') total += ++*va_arg(rest, int *);
  }
  return total;
}

static double twice(int ignored, const char *kinds, ...) {
  va_list rest, again;
  va_start(rest, kinds);
  va_copy(again, rest);
  double total = take(kinds, rest);
  total += take(kinds, again);
  va_end(rest);
  va_end(again);
  return total;
}

static int first(int only, ...) { return only; }

static void say(const char *format, ...) {
  va_list rest;
  va_start(rest, format);
  vprintf(format, rest);
  va_end(rest);
}

#ifdef __x86_64__
#include <cpuid.h>
typedef long Wide __attribute__((vector_size(32)));
__attribute__((noinline)) Wide count_from(long n) { return (Wide){n, n + 1, n + 2, n + 3}; }
volatile long start = 4;
long without_avx(void) { return count_from(start)[3]; }
__attribute__((target("avx"), noinline)) long with_avx(void) { return without_avx(); }

static int has_avx(void) {
  unsigned a, b, c, d;
  return __get_cpuid(1, &a, &b, &c, &d) && c & bit_AVX;
}
static long lane(void) { return has_avx() ? with_avx() : without_avx(); }
#else
static long lane(void) { return 7; }
#endif

int main(void) {
  int bumped = 1;
  struct Small small = {'s', 1.5f};
  struct Large large = {{1, 2, 3, 4, 5}};
  say("%g\n", twice(0, "idLslp", 1, 2.0, 3.0L, small, large, &bumped));
  say("%g\n", twice(1, "iiiiiiiddddddddd", 1, 2, 3, 4, 5, 6, 7, .5, .5, .5, .5, .5, .5, .5, .5, .25));
  say("%d %d\n", bumped, first(9, large, 2.0));
  say("%ld\n", lane());
}
