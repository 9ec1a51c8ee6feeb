// A small program of the usual kind, for the reducer to cut down.
int printf(const char *, ...);

struct item {
  const char *name;
  int count, price;
};

static struct item stock[] = {{"bolt", 40, 3}, {"nut", 0, 2}, {"washer", 95, 1}, {"hinge", 7, 18}};
int sales, refusals;

int dearest(const struct item *items, int n) {
  int best = 0;
  for (int i = 0; i < n; i++)
    best = items[i].price > best ? items[i].price : best;
  return best;
}

int sell(struct item *item, int wanted) {
  if (wanted > item->count) {
    refusals++;
    return 0;
  }
  item->count -= wanted;
  sales += wanted * item->price;
  return wanted;
}

int share(const int *costs, int n, int buyers, int discount) {
  int total = 0;
  for (int i = 0; i < n && i < 8; i++) {
    int cost = costs[i] & 1023;
    if (cost > 100)
      cost -= discount & 63;
    total += cost;
  }
  int each = total;
  if (buyers > 0)
    each = total / buyers;
  return each;
}

unsigned checksum(int a, int b, int c, unsigned salt) {
  unsigned hash = salt * 31u + 7u;
  int sum = a + b;
  if (c > 0)
    sum += c;
  for (int round = 0; round < 3; round++)
    hash = (hash << 5) ^ (hash >> 27) ^ (unsigned)sum;
  return hash;
}

int main(void) {
  for (int i = 0; i < 4; i++)
    printf("%s: %d\n", stock[i].name, sell(&stock[i], 5 * i));
  printf("%d %d %d\n", sales, refusals, dearest(stock, 4));
}
