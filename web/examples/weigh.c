int weigh(int *a, int n, int w) {
  int total = 0;
  for (int i = 0; i < n; i++)
    total += a[i] * 8 + a[i] + w * w;
  return total;
}

// Point at a line to see its instructions.
// Select a pass to see the IR after it.
