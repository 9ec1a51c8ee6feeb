// Calls every function of the interpreter's C library on seeded inputs, and prints a line for each call.
// A line that starts with "~" ends with the bits of a float that may be a little off.
#define _GNU_SOURCE
#define __NO_CTYPE
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>

static uint64_t state = SEED;
static uint64_t next(void) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (state ^ state >> 29) * 0xbf58476d1ce4e5b9u ^ state >> 32;
}
static int below(int n) { return (next() >> 20) % n; }
#define COUNT(array) (int)(sizeof array / sizeof *array)
#define PICK(array) array[below(COUNT(array))]
#define REPEAT(n) for (int round_ = 0; round_ < n; round_++)

static uint64_t bits(double x) { return (union { double x; uint64_t n; }){x}.n; }
static uint64_t bitsf(float x) { return (union { float x; uint32_t n; }){x}.n; }
static int64_t integer(void) { return below(8) ? (int64_t)next() >> below(64) : 0; }
static double real(void) {
  static const double special[] = {0, 1, 0.5, 1.5, 2, 2.5, 10, 999999.5, 1e-5, 0x1p-1074, 0x1.8p-1030, 0x1.ffffp0, 1e308, 710, 750, INFINITY, NAN};
  double sign = below(3) ? 1 : -1;
  switch (below(5)) {
  case 0: return copysign(PICK(special), sign);
  case 1: return (union { uint64_t n; double x; }){next() & ~(1ull << 52)}.x;
  case 2: return sign * below(4000) / 8;
  case 3: return sign * (next() >> 11) * 0x1p-53;
  }
  return sign * (next() >> 11) * 0x1p-48;
}
static long double long_real(void) {
  double x = real();
  return below(2) || x != x ? x : x / 3.0L;
}

#define JOIN(text, most, pieces) for (int n_ = (*text = 0, below(most + 1)); n_--;) strcat(text, PICK(pieces))

static void through_lists(const char *format, ...) {
  char text[2000];
  va_list list;
#define WITH_LIST(call) va_start(list, format), printf("|%d ", call), va_end(list)
  WITH_LIST(vprintf(format, list));
  WITH_LIST(vfprintf(stdout, format, list));
  WITH_LIST(vsprintf(text, format, list)), puts(text);
  WITH_LIST(vsnprintf(text, 1 + below(9), format, list)), puts(text);
}

static void formats(void) {
  static const char *flags[] = {"-", "+", " ", "#", "0", "'"}, *lengths[] = {"hh", "h", "", "l", "ll", "j", "z", "t", "q", "L"};
  char format[40], text[2000];
  REPEAT(2500) {
    char verb = "diuoxXbfFeEgGaAaAcsp%"[below(21)];
    int isInteger = !!strchr("diuoxXb", verb), isFloat = !!strchr("fFeEgGaA", verb), length = below(COUNT(lengths)), wide = !below(3);
    format[0] = '%';
    JOIN((format + 1), 3, flags);
    sprintf(strchr(format, 0), "*%s%s%c", below(2) ? ".*" : "", isInteger ? lengths[length] : !wide ? "" : isFloat ? "L" : strchr("cs", verb) ? "l" : "", verb);
    int width = below(2) * (below(40) - 15), precision = below(2) ? below(4) : below(24) - 3;
    // glibc drops the zeros of "%#g" when rounding up brings an exponent, although C keeps them.
    int avoidsNines = strchr(format, '#') && strchr("gG", verb);
    printf("printf %s %d %d ", format, width, precision);
#define SHOW(x) printf("|%d\n", strchr(format, '.') ? printf(format, width, precision, x) : printf(format, width, x))
    if (isInteger && length < 3) SHOW((int)integer());
    else if (isInteger) SHOW(integer());
    else if (isFloat && wide) SHOW(avoidsNines ? ldexpl(1, below(50) - 25) : long_real());
    else if (isFloat) SHOW(avoidsNines ? ldexp(1, below(50) - 25) : real());
    else if (verb == 'c') SHOW(' ' + below(90));
    else if (verb == 's') SHOW(wide ? (void *)(L"wide text" + below(10)) : (void *)("some text" + below(10)));
    else SHOW((void *)integer());
  }
  REPEAT(10) {
    through_lists("%5d %.3g %s", (int)integer(), real(), "text");
    printf("snprintf %d ", snprintf(strcpy(text, "old"), below(8), "%.d %ld", 0, integer())), puts(text);
    printf("|%d\n", fprintf(stdout, "fprintf %010.4e", real()));
    printf("|%d\n", puts("puts" + below(5))), printf("|%d\n", fputs("fputs" + below(6), stdout));
    int c = 'a' + 256 * below(3) - 256;
    printf("|%d\n", putchar(c)), printf("|%d\n", putc(c, stdout)), printf("|%d\n", fputc(c, stdout));
    int size = below(3);
    printf("|%zu\n", fwrite("fwrite", size, below(4), stdout)), printf("%d\n", fflush(stdout));
  }
}

// Newer headers turn these into C23's, so the older ones need names of their own.
long old_strtol(const char *, char **, int) __asm__("strtol"), old_strtoll(const char *, char **, int) __asm__("strtoll"),
    old_strtoul(const char *, char **, int) __asm__("strtoul"), old_strtoull(const char *, char **, int) __asm__("strtoull");

static void numbers(void) {
  static const char *starts[] = {"", "", "", " \t", "-", "+", "\n-", "0x", "-0X", "0b", "0", "+-"};
  static const char *pieces[] = {"0", "1", "7", "19", "f", "z", ".", ".", "e", "E-", "e+3", "p", "p-2", "e308", "e-320", "e-46", "p-1074", "p-149", "x", "_", " ",
                                 "2147483648", "9223372036854775807", "9223372036854775808", "18446744073709551616", "00000000000000000001"};
  static const char *words[] = {"inf", "INFINITY", "infinit", "nan", "NaN(", "nan()", "nan(12)", "nan(0x7f)", "nan(017)", "nan(a_1)", "nan(1 )", "in"};
  static const int bases[] = {0, 0, 0, 10, 10, 16, 2, 8, 36, 1, 37, -2};
  char text[200], *end;
  REPEAT(500) {
    strcat(strcpy(text, PICK(starts)), below(6) ? "" : PICK(words));
    char *rest = strchr(text, 0);
    JOIN(rest, 4, pieces);
    int base = PICK(bases);
#define READ(call) do { errno = 0, end = text; uint64_t got = call; int error = errno; printf(#call " '%s' %d: %lx %td %d\n", text, base, got, end - text, error); } while (0)
    READ(bits(strtod(text, &end))); READ(bitsf(strtof(text, &end))); READ(bits(atof(text)));
    READ(atoi(text)); READ(atol(text)); READ(atoll(text));
    READ(strtol(text, &end, base)); READ(strtoll(text, &end, base)); READ(strtoul(text, &end, base)); READ(strtoull(text, &end, base));
    READ(old_strtol(text, &end, base)); READ(old_strtoll(text, &end, base)); READ(old_strtoul(text, &end, base)); READ(old_strtoull(text, &end, base));
  }
  REPEAT(20) {
    int64_t n = integer() / 2;
    printf("abs %d %ld %lld\n", abs((short)n), labs(n), llabs(n));
    printf("rand %d\n", rand()), srand(round_ ? next() : 0);
  }
}

static void strings(void) {
  static const char *pieces[] = {"a", "b", "ab", ",", " ", "\xe9"};
  REPEAT(150) {
    char x[40] = {0}, y[40] = {0}, to[80], *copy;
    JOIN(x, 6, pieces);
    JOIN(y, 2, pieces);
    int n = below(8), c = below(5) ? *PICK(pieces) : 256 * below(2);
    printf("strings '%s' '%s' %d %d\n", x, y, n, c);
#define SIGN(call) printf(#call " %d\n", (call > 0) - (call < 0))
#define SIZE(call) printf(#call " %zu\n", (size_t)call)
#define FOUND(call) copy = call, printf(#call " %td\n", copy ? copy - x : -1)
#define WRITES(call) memset(to, '#', sizeof to), strcpy(to, y), printf(#call " %td ", (char *)call - to), fwrite(to, 1, 24, stdout), puts("")
    SIGN(strcmp(x, y)), SIGN(strncmp(x, y, n)), SIGN(memcmp(x, y, n)), SIZE(!bcmp(x, y, n));
    SIZE(strlen(x)), SIZE(strnlen(x, n)), SIZE(strspn(x, y)), SIZE(strcspn(x, y));
    FOUND(memchr(x, c, n)), FOUND(strchr(x, c)), FOUND(strrchr(x, c)), FOUND(strstr(x, y)), FOUND(strpbrk(x, y));
    WRITES(memcpy(to, x, n)), WRITES(memmove(to + 1, to, n)), WRITES(memset(to, c, n));
    WRITES(strcpy(to, x)), WRITES(stpcpy(to, x)), WRITES(strncpy(to, x, n)), WRITES(strcat(to, x)), WRITES(strncat(to, x, n));
    puts(copy = strdup(x)), free(copy), puts(copy = strndup(x, n)), free(copy);
    FOUND(strtok(x, y));
    REPEAT(4) FOUND(strtok(NULL, y));
  }
}

static void characters(void) {
  for (int c = -128; c < 256; c++) {
    printf("classes %d: %d %d %d %d %d %d %d %d %d %d %d %d\n", c, isalnum(c), isalpha(c), isblank(c), iscntrl(c), isdigit(c), isgraph(c),
           islower(c), isprint(c), ispunct(c), isspace(c), isupper(c), isxdigit(c));
    printf("tables %d: %d %d %d %d %d\n", c, toupper(c), tolower(c), (*__ctype_toupper_loc())[c], (*__ctype_tolower_loc())[c], (*__ctype_b_loc())[c]);
  }
}

// C leaves open which NaN a function gives, which zero fmin gives, and what comes of a number that does not fit an integer.
static void exact(const char *call, double x, double y, long double got) {
  int error = errno;
  printf("%s %a %a: %d %La\n", call, x, y, error, got != got ? NAN : got);
}
static void near(const char *call, double x, double y, uint64_t got, int isNaN) {
  int error = errno;
  printf("~%s %a %a: %d %lu\n", call, x, y, error, isNaN ? 0 : got);
}
#define EXACT(name, ...) errno = 0, exact(#name, x, y, name(__VA_ARGS__)), errno = 0, exact(#name "f", x, y, name##f(__VA_ARGS__)), errno = 0, exact(#name "l", x, y, name##l(__VA_ARGS__))
#define NEAR(name, ...) errno = 0, d = name(__VA_ARGS__), near(#name, x, y, bits(d), d != d), errno = 0, s = name##f(__VA_ARGS__), near(#name "f", x, y, bitsf(s), s != s)

static void mathematics(void) {
  REPEAT(80) {
    double x = real(), y = real(), z = real(), d;
    float s;
    int n = below(2) ? below(20) - 10 : below(4400) - 2200;
    EXACT(fabs, x), EXACT(floor, x), EXACT(ceil, x), EXACT(trunc, x), EXACT(round, x), EXACT(roundeven, x), EXACT(rint, x), EXACT(nearbyint, x);
    EXACT(sqrt, x), EXACT(copysign, x, y), EXACT(fmod, x, y), EXACT(fma, x, y, z), EXACT(ldexp, x, n), EXACT(scalbn, x, n);
    if ((float)x != 0 || (float)y != 0) EXACT(fmin, x, y), EXACT(fmax, x, y);
    if (fabs(x) < 1e18) EXACT(lround, x), EXACT(llround, x), EXACT(lrint, x), EXACT(llrint, x);
    errno = 0;
    exact("frexp", x, 0, frexp(x, &n)), printf("%d\n", n), exact("frexpf", x, 0, frexpf(x, &n)), printf("%d\n", n);
    exact("modf", x, 0, modf(x, &d)), exact("whole", x, 0, d), exact("modff", x, 0, modff(x, &s)), exact("whole", x, 0, s);
    NEAR(exp, x), NEAR(exp2, x), NEAR(exp10, x), NEAR(expm1, x), NEAR(log, x), NEAR(log2, x), NEAR(log10, x), NEAR(log1p, x), NEAR(cbrt, x);
    NEAR(sin, x), NEAR(cos, x), NEAR(tan, x), NEAR(asin, x), NEAR(acos, x), NEAR(atan, x), NEAR(sinh, x), NEAR(cosh, x), NEAR(tanh, x);
    NEAR(pow, x, y), NEAR(atan2, x, y), NEAR(hypot, x, y);
  }
}

void *_Znwm(size_t), *_Znam(size_t), _ZdlPv(void *), _ZdaPv(void *), _ZdlPvm(void *, size_t), _ZdaPvm(void *, size_t);
int __cxa_guard_acquire(uint64_t *), __cxa_atexit(void (*)(void *), void *, void *);
void __cxa_guard_release(uint64_t *), __assert_fail(const char *, const char *, unsigned, const char *);

static int by_tens(const void *a, const void *b) { return *(int *)a / 10 - *(int *)b / 10; }

static void objects(void) {
  REPEAT(20) {
    int count = 1 + below(30), key = below(100), *numbers = calloc(count, sizeof(int));
    for (int i = 0; i < count; i++) numbers[i] += below(100);
    numbers = realloc(numbers, 40 * sizeof(int));
    qsort(numbers, count, sizeof(int), by_tens);
    for (int i = 0; i < count; i++) printf("%d ", numbers[i]);
    int *found = bsearch(&key, numbers, count, sizeof key, by_tens);
    printf("sorted %td %d\n", found ? found - numbers : -1, !realloc(numbers, 0));
    size_t align = 1 << below(10);
    void *aligned = aligned_alloc(align, align);
    printf("aligned %zu\n", (size_t)aligned % align), free(aligned);
    _ZdlPv(memset(_Znwm(count), 0, count)), _ZdaPv(_Znam(count)), _ZdlPvm(_Znwm(count), count), _ZdaPvm(_Znam(count), count);
  }
#define FAILS(call) errno = 0, printf(#call " %d", !call), printf(" %d\n", errno)
  FAILS(malloc(-1)), FAILS(calloc(1ul << 40, 1ul << 40)), FAILS(realloc(malloc(1), -1)), FAILS(malloc(0));
  static uint64_t guard;
  printf("guard %d", __cxa_guard_acquire(&guard)), __cxa_guard_release(&guard), printf(" %d\n", __cxa_guard_acquire(&guard));
}

static void goodbye(void) { puts("goodbye"); }
static void farewell(void *text) { puts(text); }
extern void *__dso_handle;

int main(int count, char **words) {
  if (count == 1) {
    formats(), numbers(), strings(), characters(), mathematics(), objects();
    return 0;
  }
  puts(words[1]), fflush(stdout);
  if (!strcmp(words[1], "abort")) abort();
  if (!strcmp(words[1], "assert")) __assert_fail("0", "calls.c", 1, "main");
  if (!strcmp(words[1], "exit")) exit(7);
  if (!strcmp(words[1], "atexit")) return atexit(goodbye);
  return __cxa_atexit(farewell, "farewell", &__dso_handle);
}
