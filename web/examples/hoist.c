// The division is the same on every trip, but it
// may trap, and the body may never run. Once the
// loop is rotated, it is sure to. Delete
// loop-rotate, and read what licm says.

void fill(int *a, long n, int x, int y) {
  for (long i = 0; i < n; i++)
    a[i] = x / y;
}
