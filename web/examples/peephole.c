// Each rewrite is small, and opens the way for
// the next. The remarks give each one's reason.

unsigned arithmetic(unsigned x, unsigned y) {
  unsigned back = x + y - y;
  return back * 8 + y % 16;
}

int is_digit(int c) {
  return (c >= '0') & (c <= '9');
}

// An int may not overflow. Make x unsigned.
int next_is_larger(int x) {
  return x + 1 > x;
}
