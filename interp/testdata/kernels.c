// Kernels for the benchmark. They call no intrinsic and no library, which LLVM's interpreter may lack.
int collatz(void) {
  unsigned steps = 0;
  for (unsigned long start = 1; start < 36000; start++)
    for (unsigned long n = start; n != 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
  return steps % 251;
}

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
int calls(void) { return fibonacci(31) % 251; }

static char composite[1200000];
int sieve(void) {
  int primes = 0;
  for (int i = 2; i < sizeof composite; i++)
    if (!composite[i]) {
      primes++;
      for (int k = 2 * i; k < sizeof composite; k += i) composite[k] = 1;
    }
  return primes % 251;
}

static struct node { struct node *next; unsigned value; } nodes[4096];
int chase(void) {
  for (int i = 0; i < 4096; i++) nodes[i].next = &nodes[(i * 5 + 1) % 4096], nodes[i].value = i;
  unsigned hash = 0;
  struct node *n = nodes;
  for (int i = 0; i < 2400000; i++, n = n->next) hash = n->value += hash * 31;
  return hash % 251;
}
