// fill.ll is: clang -S -emit-llvm fill.c
void fill(int *a, int n, int x, int y) {
  for (int i = 0; i < n; i++)
    a[i] = x / y;
}
