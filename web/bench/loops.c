// About 100 lines of IR, or with -DMANY about 5,000.

#define WEIGH(n)                                                        \
  int weigh##n(const int *values, int count, int scale, int limit) {    \
    int sum = n;                                                        \
    for (int i = 0; i < count; i++) {                                   \
      int weight = scale * limit + values[i];                           \
      if (weight > limit) weight = limit;                               \
      sum += weight * 4;                                                \
    }                                                                   \
    return sum;                                                         \
  }
#define TEN(n) \
  WEIGH(n##0) WEIGH(n##1) WEIGH(n##2) WEIGH(n##3) WEIGH(n##4) WEIGH(n##5) WEIGH(n##6) WEIGH(n##7) WEIGH(n##8) WEIGH(n##9)

#ifdef MANY
TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7)
#else
WEIGH(0)
#endif
