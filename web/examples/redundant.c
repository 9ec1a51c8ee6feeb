// The last read of *p repeats the first on one
// path only. gvn reads on the other path too,
// and joins the two with a phi. Delete restrict,
// and a store may change *p.

int twice(int *restrict p, int *out, int c) {
  if (c)
    *out = *p + 7;
  else
    *out = 0;
  return *p;
}
