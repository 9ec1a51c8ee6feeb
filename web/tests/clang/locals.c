// locals.ll is: clang -S -emit-llvm locals.c
void report(int *);

int larger(int a, int b) {
  int best, seen = 0, pair[2];
  pair[a & 1] = b;
  if (a > b)
    best = a;
  else
    best = b;
  report(&seen);
  return best + pair[0];
}
