// mem2reg can do nothing with a struct. sroa
// splits it into fields, and early-cse then
// finds that the two products are the same.

struct Point { int x, y; };

int area(int x, int y) {
  struct Point p = {x, y};
  struct Point q = p;
  int first = x * y;
  int second = q.x * q.y;
  return first + second;
}
