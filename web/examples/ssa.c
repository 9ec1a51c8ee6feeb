// clang keeps every variable in memory.
// mem2reg turns them into values, with a
// phi where two paths meet.

int clamp(int x, int limit) {
  int result = x;
  if (x > limit)
    result = limit;
  return result;
}
