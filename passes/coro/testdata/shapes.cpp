// Coroutines of many shapes. What it prints does not depend on how frames are laid out or where they are.
#include <coroutine>
extern "C" int printf(const char *, ...);
using Handle = std::coroutine_handle<>;

struct Noisy {
  int id;
  Noisy *self = this; // shows an object that was moved behind its back
  Noisy(int id) : id(id) { printf("+%d ", id); }
  Noisy(const Noisy &other) : id(other.id + 100) { printf("+%d ", id); }
  ~Noisy() { printf(self == this ? "-%d " : "moved %d ", id); }
};

// Freed frames are overwritten, so that touching one shows.
static int frames;
struct Counted {
  static void *operator new(__SIZE_TYPE__ size) { frames++; return __builtin_memset(__builtin_malloc(size), 0x5a, size); }
  [[gnu::noinline]] static void operator delete(void *p, __SIZE_TYPE__ size) {
    frames--;
    for (volatile char *c = (char *)p; size--;) *c++ = 0x6b;
    __builtin_free(p);
  }
};

struct Generator {
  struct promise_type : Counted {
    alignas(16) long value = 0;
    Generator get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(long v) { value = v; return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  std::coroutine_handle<promise_type> handle;
  ~Generator() { handle.destroy(); }
  bool next() { handle.resume(); return !handle.done(); }
  long value() { return handle.promise().value; }
};

struct Task {
  struct promise_type : Counted {
    long result = 0;
    bool failed = false;
    Handle waiter = std::noop_coroutine();
    struct Final : std::suspend_always {
      Handle await_suspend(std::coroutine_handle<promise_type> h) noexcept { return h.promise().waiter; }
    };
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    Final final_suspend() noexcept { return {}; }
    void return_value(long v) { result = v; }
    void unhandled_exception() { failed = true; }
  };
  std::coroutine_handle<promise_type> handle;
  ~Task() { handle.destroy(); }
  bool await_ready() { return false; }
  Handle await_suspend(Handle h) { handle.promise().waiter = h; return handle; }
  long await_resume() { if (handle.promise().failed) throw 7; return handle.promise().result; }
  long run() { handle.resume(); return await_resume(); }
};

struct Eager {
  struct promise_type : Counted {
    Eager get_return_object() { return {42}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { printf("caught "); }
  };
  int tag;
};

template <class F> struct Await : std::suspend_always {
  F action;
  Await(F action) : action(action) {}
  auto await_suspend(Handle h) { return action(h); }
};

struct Big { long items[6]; };

static Generator scopes(Noisy argument, Big big) {
  Noisy outer(1);
  for (int i = 0; i < 3; i++) {
    Noisy inner(10 + i);
    co_yield big.items[i] += argument.id;
    if (i == 1) co_yield Noisy(20).id + big.items[0];
  }
}

static Generator count(int n) { for (int i = 0; i < n; i++) co_yield i; }

static Generator squares(int n) {
  for (Generator inner = count(n); inner.next();) co_yield inner.value() * inner.value();
}

static Generator throwing(int limit) {
  Noisy guard(2);
  for (int i = 0;; i++) { if (i == limit) throw i; co_yield i; } // only an exception leads to the final suspend point
}

struct Tally { int total; ~Tally() { printf("total %d ", total); } };

static Generator tallying(Tally tally, int limit) {
  for (int i = 0; i < 4; i++) { tally.total += i; if (i == limit) throw i; co_yield i; }
  tally.total = 99;
}

static Generator pointers(bool which) {
  int a[4] = {1, 2, 3, 4}, b[4] = {5, 6, 7, 8};
  double scale = 1.5;
  for (int *p = which ? a : b, *end = p + 4; p != end; p++) { co_yield *p * scale; scale *= 2; a[3] += *p; }
}

static Task fibonacci(int n) { co_return n < 2 ? n : co_await fibonacci(n - 1) + co_await fibonacci(n - 2); }
static Task one(int i) { if (i < 0) throw i; co_return i & 1; }

static Task many(int n) { // overflows the stack unless each transfer is a tail call
  long sum = 0;
  for (int i = 0; i < n; i++) sum += co_await one(i);
  try { Noisy guard(3); sum += co_await one(-1); } catch (int code) { sum += code; }
  co_return sum;
}

static Eager neverSuspends(int n) { Noisy local(n); co_return; }

static Eager awaiters(int n) {
  Noisy local(4);
  for (int i = 0; i < n; i++) {
    long before = i * 37L + n;
    co_await Await([i](Handle h) { if (i % 2) h.resume(); return i % 2 == 1; });
    printf("%ld ", before);
  }
  try { co_await Await([](Handle) { throw 5; }); } catch (int code) { printf("threw %d ", code); }
  if (n % 2) co_await Await([](Handle h) { h.destroy(); });
  throw n;
}

int main() {
  for (int steps = 0; steps < 6; steps++) { // destroyed at each suspend point
    Generator g = scopes(Noisy(0), {{1, 2, 3}});
    for (int i = 0; i < steps && g.next(); i++) printf("%ld ", g.value());
  }
  for (Generator g = squares(5); g.next();) printf("%ld ", g.value());
  for (int which = 0; which < 2; which++)
    for (Generator g = pointers(which); g.next();) printf("%ld ", g.value());
  {
    Generator g = throwing(2);
    try { while (g.next()) printf("%ld ", g.value()); } catch (int at) { printf("at %d done %d ", at, g.handle.done()); }
  }
  for (int limit = 2; limit < 6; limit += 3)
    try { for (Generator g = tallying({10}, limit); g.next();) {} } catch (int) {}
  printf("\n%ld ", fibonacci(12).run());
  printf("%ld\n", many(400000).run());
  for (int n = 3; n < 5; n++) printf("%d ", neverSuspends(n).tag), printf("%d\n", awaiters(n).tag);
  printf("%d frames leaked\n", frames);
}
