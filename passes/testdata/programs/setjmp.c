// Functions that return twice, and the stores that must be done before a jump.
#include <setjmp.h>
#include <stdio.h>

static jmp_buf outer, inner;
static int stage, cells[6];
volatile int failing = 3;

static void step(int i) {
  if (i == failing) longjmp(inner, i);
}

static void fill(void) {
  for (int i = 0; i < 6; i++) {
    stage = i;
    cells[i] = -1;
    step(i);
    cells[i] = i * i;
  }
  stage = 99;
}

static int attempt(int *out) {
  volatile int tries = 0;
  if (setjmp(inner)) {
    printf("back from stage %d with %d %d\n", stage, cells[stage], *out);
    failing += 2;
  }
  tries++;
  *out = tries;
  fill();
  *out = 0;
  return tries;
}

static int descend(int n) {
  if (n == 0) longjmp(outer, 1);
  stage += n;
  return descend(n - 1) + 1;
}

// A frame that was given to setjmp must outlive the calls after it.
static int guarded(int n) {
  if (setjmp(outer)) return -stage;
  return descend(n);
}

int main(void) {
  int note = 7;
  printf("%d\n", attempt(&note));
  for (int n = 2; n < 5; n++) printf("%d\n", guarded(n));
}
