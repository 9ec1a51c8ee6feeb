// Only one of these three locals can become
// a value. The remarks say what keeps the
// others in memory.

void observe(int *);

int three(int x, long k) {
  int plain = x;
  int shared = x;
  int table[4] = {2, 3, 5, 7};
  observe(&shared);
  return plain + shared + table[k];
}
