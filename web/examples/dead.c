// dce deletes what nothing uses, then what only
// that used. It keeps the volatile read, and
// the call, which may have effects.

int unknown(int);

int dead(int x, volatile int *port) {
  int square = x * x;
  int cube = square * x;
  int read = *port;
  int sum = cube + unknown(x);
  return x + 1;
}
