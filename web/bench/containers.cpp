// About 2,700 lines of IR, most of them small functions of the standard library to inline.

#include <algorithm>
#include <vector>

int tallest_run(const int *heights, int count) {
  std::vector<int> rising;
  int tallest = 0;
  for (int i = 0; i < count; i++) {
    while (!rising.empty() && rising.back() > heights[i]) rising.pop_back();
    rising.push_back(heights[i]);
    tallest = std::max(tallest, static_cast<int>(rising.size()));
  }
  std::make_heap(rising.begin(), rising.end());
  return tallest + rising.front();
}
