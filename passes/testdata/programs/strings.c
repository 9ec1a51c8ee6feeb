// The string library at its edges: empty strings, zero lengths, high bytes, overlap, and results that are used.
#define _GNU_SOURCE
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int sign(int n) { return (n > 0) - (n < 0); }
static long at(const void *found, const void *base) { return found ? (const char *)found - (const char *)base : -1; }

static void dump(const char *bytes, int count) {
  while (count--) printf("%02x", (unsigned char)*bytes++);
  putchar('\n');
}

// Inlined, these see constants; called through a pointer, they do not.
static inline __attribute__((always_inline)) void probe(const char *text, int c, size_t n) {
  printf("%zu %zu ", strlen(text), strnlen(text, n));
  printf("%ld %ld %ld ", at(strchr(text, c), text), at(strrchr(text, c), text), at(memchr(text, c, n), text));
  printf("%ld %ld ", at(strstr(text, ""), text), at(strstr(text, "b"), text));
  printf("%zu %zu %ld ", strspn(text, "ab"), strcspn(text, ""), at(strpbrk(text, "c"), text));
  printf("%d %d %d ", sign(strcmp(text, "")), sign(strcmp(text, "ab")), sign(strncmp(text, "abd", n)));
  printf("%d %d\n", sign(memcmp(text, "a\xff\0c", n)), memcmp(text, "ab\0c", n) == 0);

  char buffer[12];
  memset(buffer, '#' + 256, sizeof buffer);
  strncpy(buffer, text, n + 2);
  dump(buffer, sizeof buffer);
  printf("%ld ", at(stpcpy(buffer, text), buffer));
  strncat(strcat(buffer, "x"), "yz", n);
  memmove(buffer + 1, buffer, 5);
  printf("%ld ", at(mempcpy(buffer + 8, text, n), buffer));
  printf("%d ", snprintf(buffer, n, "%s", text));
  dump(buffer, sizeof buffer);
  printf("%d ", sprintf(buffer, "%c", c));
  printf("%d\n", printf("%s\n", text) + printf("%%") + printf(""));
}

static void unknown(const char *text, int c, size_t n) { probe(text, c, n); }
void (*volatile opaque)(const char *, int, size_t) = unknown;
#define BOTH(...) probe(__VA_ARGS__), opaque(__VA_ARGS__)

static size_t length(const char *s) {
  size_t n = 0;
  while (s[n]) n++;
  return n;
}

static void smear(char *bytes, int count) {
  for (int i = 0; i < count; i++) bytes[i + 1] = bytes[i];
}

volatile double minus_one = -1;

int main(void) {
  BOTH("\0\0\0", 0, 0);
  BOTH("ab\0c", 'c', 4);
  BOTH("abcb", 'b' + 256, 2);
  BOTH("a\xe9\x80", 0xe9, 3);
  BOTH("abc", 0, 1);

  char text[] = "smear";
  smear(text, 3);
  printf("%s %zu\n", text, length(text + 1));

  char *end;
  errno = 0;
  long large = strtol("99999999999999999999z", &end, 10);
  printf("%ld %c %d\n", large, *end, errno == ERANGE);
  errno = 0;
  double root = sqrt(minus_one);
  printf("%d %d\n", root != root, errno == EDOM);
  errno = 0;
  double huge = pow(10, 400);
  printf("%g %d\n", huge, errno == ERANGE);
}
