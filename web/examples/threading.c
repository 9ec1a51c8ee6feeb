// If p is null, the second test is sure to
// fail, so that path can skip it.

void complain(void);

int lookup(int *p) {
  int found = -1;
  if (p)
    found = *p;
  else
    complain();
  if (found >= 0)
    return found;
  return 0;
}
