// What clang makes of C's corners. None of it is undefined behaviour.
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define APART __attribute__((noinline))

struct fields { unsigned low : 3; int middle : 9; unsigned unset : 7, high : 2; };
struct padded { char tag; long value; short tail; };
struct small { char tag; int value; };
typedef int lanes __attribute__((vector_size(16)));

APART void set(struct fields *f, int n) { f->middle = -n, f->low = n, f->low++, f->high = 1; }
APART long change(struct padded p) { return p.value += p.tag; }
APART struct small make(int n) { struct small s; s.tag = 'x', s.value = n; return s; }
APART void copy_bytes(void *to, void *from, int n) { while (n--) ((volatile char *)to)[n] = ((char *)from)[n]; }
APART double mixed(int n, ...) {
  va_list args;
  va_start(args, n);
  double sum = 0;
  while (n--) {
    sum += va_arg(args, int), sum += va_arg(args, double), sum += va_arg(args, struct padded).value;
    sum += va_arg(args, long double), sum += va_arg(args, struct small).value;
  }
  va_end(args);
  return sum;
}
APART int jump(int n) {
  static void *labels[] = {&&even, &&odd};
  goto *labels[n & 1];
even: return 10;
odd: return 11;
}
APART int triangle(int n) {
  int total = 0;
  for (int size = 1; size <= n; size++) {
    int row[size];
    for (int i = 0; i < size; i++) row[i] = i * i;
    for (int i = 0; i < size; i++) total += row[i] > 50 ? 50 : row[i];
  }
  return total;
}

int main(void) {
  volatile int five = 5;
  struct fields *f = malloc(sizeof *f);
  set(f, five);
  printf("%d %d %d\n", f->low, f->middle, f->high == 1);
  struct padded p, q;
  p.tag = 1, p.value = 40, q = p;
  printf("%ld %ld %g\n", change(q), q.value, mixed(2, 1, .5, p, 2.L, make(3), 4, .25, q, 8.L, make(five)));
  int cell[2] = {7, 8}, *pointer = cell, *copied;
  copy_bytes(&copied, &pointer, sizeof pointer);
  printf("%d %d\n", copied[1], *(int *)(((uintptr_t)pointer + 4 | 1) ^ (five & 1)));
  unsigned __int128 wide = (unsigned __int128)-five * 0x123456789abcdef / 977;
  printf("%lx %lx %d\n", (long)(wide >> 64), (long)wide, __builtin_clzll(wide >> 70));
  lanes v = {1, 2, 3, five}, w = __builtin_shufflevector(v, v * v, 7, 0, 5, 2) << 1;
  int sum, counter = 3, expected = 8;
  printf("%d %d %d\n", w[five & 3], __builtin_reduce_max(w), __builtin_add_overflow(five, INT32_MAX, &sum));
  __atomic_fetch_add(&counter, five, __ATOMIC_SEQ_CST);
  __atomic_compare_exchange_n(&counter, &expected, 1, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  printf("%d %d %d\n", counter, jump(five), triangle(five * 8));
}
