// Unwinding through destructors, rethrowing, and catching by base class.
#include <cstdio>
#include <exception>

struct Noisy {
  int id;
  explicit Noisy(int id) : id(id) { printf("make %d\n", id); }
  ~Noisy() { printf("drop %d, %d in flight\n", id, std::uncaught_exceptions()); }
};
struct Fault {
  virtual ~Fault() = default;
  virtual int code() const { return 1; }
};
struct Overflow : Fault {
  int by;
  explicit Overflow(int by) : by(by) {}
  int code() const override { return 100 + by; }
};

volatile int limit = 5;
static int progress;

static int checked(int n) {
  if (n > limit) throw Overflow(n - limit);
  if (n < 0) throw n;
  return n;
}

// Each store must be done before the next call can throw.
static void fill(int *out, int from, int count) {
  Noisy guard(from);
  for (int i = 0; i < count; i++) {
    progress = i;
    out[i] = -1;
    out[i] = checked(from + i);
  }
}

struct Pair {
  Noisy first, second;
  explicit Pair(int n) try : first(n), second(checked(n + 1)) {
  } catch (Fault &) {
    puts("half a pair");
  }
};

static int depth(int n) {
  Noisy frame(n);
  try {
    return n ? depth(n - 1) + 1 : checked(-7);
  } catch (int &thrown) {
    thrown *= 2;
    if (n < 2) throw;
    return thrown;
  }
}

int main() {
  int cells[8] = {};
  try {
    fill(cells, 3, 8);
  } catch (const Fault &fault) {
    printf("fault %d at %d\n", fault.code(), progress);
  }
  for (int cell : cells) printf("%d ", cell);
  int made = 0;
  for (int n = 4; n < 7; n++) try {
      Pair pair(n);
      made++;
    } catch (...) {
      made += 10;
    }
  printf("%d %d\n", made, depth(3));
}
