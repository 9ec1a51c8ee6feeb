// x is 1 unless the addition runs, and that runs
// only if x is not 1. sccp assumes the best and
// finds no contradiction. Try instcombine in its
// place: it cannot break the circle.

int always_one(int n) {
  int x = 1, i = 0;
  do {
    if (x != 1)
      x += i;
  } while (++i < n);
  return x;
}
