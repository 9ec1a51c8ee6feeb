// Calls each family of the C library.
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void say(const char *format, ...) {
  char line[24];
  va_list args, again;
  va_start(args, format);
  va_copy(again, args);
  printf("%d %s|", vsnprintf(line, sizeof line, format, args), line);
  vfprintf(stdout, format, again);
}
static int by_tens(const void *a, const void *b) { return *(int *)a / 10 - *(int *)b / 10; }
static int by_text(const void *a, const void *b) { return strcmp(*(char **)a, *(char **)b); }
__attribute__((constructor)) static void first(void) { puts("constructor"); }

int main(void) {
  printf("%5d|%-5d|%05d|%+d|% d|%.3d|%*d|%.0d|%u|%#x|%#X|%#o|%hhd|%hu|%ld|%llu|%zu|%%\n", 1, 2, -3, 4, 5, 6, -4, 7, 0, -1, 255, 255, 8,
         200, 70000, -1L << 63, -1ULL, sizeof(int));
  printf("%c|%3c|%s|%.2s|%-6s|%6.*s|%p\n", 'a', 'b', "text", "text", "ab", 1, "xy", NULL);
  double reals[] = {0, -0.0, 0.5, 2.5, 1e-5, 123456.789, 999999.5e1, 1e100, INFINITY};
  for (int i = 0; i < 9; i++) {
    double x = reals[i];
    printf("%f|%.0f|%#.0f|%10.2e|%G|%.3g|%#g|%+08.2f|%a|%.2Lf\n", x, x, x, x, x, x, x, x, x, (long double)x / 3);
  }
  say("%s %d %.1f and a tail that is cut\n", "list", 7, 0.25);

  int numbers[37], key = 55;
  for (int i = 0; i < 37; i++) numbers[i] = i * 53 % 101;
  qsort(numbers, 37, sizeof *numbers, by_tens);
  for (int i = 0; i < 37; i++) printf("%d ", numbers[i] / 10);
  printf("%d\n", *(int *)bsearch(&key, numbers, 37, sizeof key, by_tens) / 10);

  char *text = strdup(" pear, fig,,apple "), *words[4], joined[32];
  int count = 0;
  for (char *word = strtok(text, ", "); word; word = strtok(NULL, ", ")) words[count++] = word;
  qsort(words, count, sizeof *words, by_text);
  strncat(strcat(strcpy(joined, words[0]), words[1]), words[2], 2);
  printf("%s %zu %s %s %s %zu %zu %s %d\n", joined, strlen(joined), strchr(joined, 'p'), strrchr(joined, 'p'), strstr(joined, "fi"),
         strspn(joined, "pa"), strcspn(joined, "g"), strpbrk(joined, "ie"), memcmp(joined, "apq", 3) < 0);
  free(text);
  char *end;
  long n = strtol(" -0x1fz", &end, 0);
  printf("%ld %s %d %lu %ld\n", n, end, atoi("12a"), strtoul("777", NULL, 8), strtol("99999999999999999999", NULL, 10));
  for (char *c = "aZ5 _"; *c; c++) printf("%d%d%d%d%c ", !!isalpha(*c), !!isdigit(*c), !!isspace(*c), !!ispunct(*c), toupper(*c));

  int *grown = realloc(calloc(2, sizeof(int)), 400), exponent;
  assert(grown[1] == 0);
  volatile double x = 2.7;
  printf("%.17g %.17g %.17g %.17g %.9g %g %g %g %ld %g\n", sin(x), exp(x), log(x), pow(x, x), cosf(x), sqrt(x), floor(-x), fmod(x, 1), lround(x),
         ldexp(frexp(x, &exponent), 3));
  fwrite("bytes", 1, 5, stdout), fputs("!", stdout), putchar('\n');
  double whole, fraction = modf(strtod(" -12.5e-1x", &end), &whole);
  printf("%g %g %s %g %g\n", whole, fraction, end, atof("inf"), frexpf(x, &exponent));
  int unseeded = rand();
  srand(42);
  printf("%d %d\n", unseeded, rand());
}
