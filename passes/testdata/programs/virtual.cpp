// Virtual calls, among them a variadic one that needs a thunk to forward its arguments.
#include <cstdarg>
#include <cstdio>
#include <new>

struct Named {
  long padding = 1;
  virtual const char *name() const { return "named"; }
};
struct Summing {
  virtual double sum(int count, ...) { return -count; }
  virtual Summing *self() { return this; }
};
struct Both : Named, Summing {
  double bias = 0.5;
  const char *name() const override { return "both"; }
  Both *self() override { return this; }
  double sum(int count, ...) override {
    va_list rest;
    va_start(rest, count);
    double total = bias;
    while (count--) {
      total += va_arg(rest, int);
      total += va_arg(rest, double);
    }
    va_end(rest);
    return total;
  }
};

struct Root {
  int visits = 0;
  Root() { printf("building %d\n", kind()); }
  virtual int kind() { return 0; }
};
struct Left : virtual Root {
  Left() { printf("building %d\n", kind()); }
  int kind() override { return ++visits; }
};
struct Right : virtual Root {};
struct Diamond : Left, Right {
  int kind() override { return visits += 10; }
};

struct Other : Named {
  const char *name() const override { return "other"; }
};

static double through(Summing &s) { return s.self()->sum(2, 40, 0.25, 2, 1.0); }

int main() {
  Both both;
  Summing plain;
  printf("%g %g\n", through(both), through(plain));
  printf("%s\n", dynamic_cast<Named &>(static_cast<Summing &>(both)).name());

  Diamond diamond;
  int (Root::*method)() = &Root::kind;
  Right &right = diamond;
  printf("%d\n", (right.*method)());

  // The same storage takes another type, so its table must be read again.
  alignas(Other) char storage[sizeof(Other)];
  for (int i = 0; i < 3; i++) puts((i == 1 ? new (storage) Other : new (storage) Named)->name());
}
