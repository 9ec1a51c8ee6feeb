// A comment "f(args): words" gives a call, and a part of what a beginner is told of it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// unset(0): The variable sum is read before it is given a value
int unset(int n) { int sum; for (int i = 0; i < n; i++) sum += i; return sum & 7 | 4; }
// branchOnUnset(): The variable flag is read before
int branchOnUnset(void) { int flag; if (flag) return 1; return 2; }
// noReturn(0): without a return
int noReturn(int x) { if (x) return 1; }
// fromMalloc(): What malloc and new give does not start as zero
int fromMalloc(void) { int *p = malloc(4); return *p; }
// grows(2147483647): this addition breaks its promise (nsw), which gives poison: 2147483647 + 1 does not fit in 32 signed bits
int grows(int x) { return x + 1 > x; }
// square(100000): A signed integer overflows
void square(int x) { printf("%d\n", x * x); }
// shift(32): as many bits as it has
int shift(int n) { return 1 << n; }
// truncate(1e20): cannot hold it
int truncate(double x) { return x; }
// mean(0): divided by zero
int mean(int n) { return 10 / n; }
// first(null): The pointer is NULL
int first(int *p) { return *p; }
// third(null): The pointer is NULL
int third(int *p) { return p[2]; }
// element(4): outside its array
// element(9): outside its array
int element(int i) { int a[4] = {1, 2, 3, 4}; return a[i]; }
// freed(): given back with free
int freed(void) { int *p = calloc(1, 4); free(p); return *p; }
// twice(): freed twice
void twice(void) { int *p = malloc(4); free(p); free(p); }
int *local(void) { int x = 1; return &x; }
// dangling(): a local variable, which ceased to exist
int dangling(void) { return *local(); }
// literal(): A string literal
void literal(void) { char *s = "abc"; s[0] = 'x'; }
// format(): needs an argument of its own
void format(void) { printf("%d %d\n", 1); }
// down(1): calling itself without end
int down(int n) { return n == 0 ? 0 : down(n + 1); }
// spin(1): A loop may be running without end
void spin(unsigned n) { while (n != 0) n += 2; }
