// Replaced allocators that ignore their arguments, keep counts, and read what they are given.
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>

alignas(16) static char arena[4096];
static size_t used;
static int made, dropped;

__attribute__((noinline)) void *operator new(size_t size) {
  made++;
  used += (size + 15) & ~size_t(15);
  return arena + used - ((size + 15) & ~size_t(15));
}
__attribute__((noinline)) void operator delete(void *) noexcept { dropped++; }
__attribute__((noinline)) void operator delete(void *, size_t) noexcept { dropped++; }

static int requests;
__attribute__((malloc, alloc_size(1), noinline)) static void *counted(size_t size) {
  requests++;
  return malloc(size);
}

// An allocation that escapes cannot be left out.
int *volatile kept;

static char *prefix(char *text, int length) {
  char old = text[length];
  text[length] = 0;
  char *copy = strdup(text);
  text[length] = old;
  return copy;
}

int main() {
  for (int i = 0; i < 3; i++) {
    kept = new int(i);
    printf("%d\n", *kept);
    delete kept;
  }
  // Called by name, they are ordinary functions.
  operator delete(operator new(8));
  printf("%d %d %zu\n", made, dropped, used);

  requests = 0;
  int *grown = static_cast<int *>(counted(2 * sizeof(int)));
  grown[0] = 6;
  grown[1] = 7;
  grown = static_cast<int *>(realloc(grown, 1 << 20));
  printf("%d %d\n", requests, grown[0] * grown[1]);
  free(grown);

  char text[] = "hello";
  char *start = prefix(text, 2);
  text[1] = 'a';
  char *bounded = strndup(text, 4);
  text[1] = 'u';
  printf("%s %s %s\n", start, bounded, text);
}
