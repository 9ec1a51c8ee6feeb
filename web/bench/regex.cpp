// Over 100,000 lines of IR, in thousands of small functions of the standard library.

#include <algorithm>
#include <map>
#include <regex>
#include <string>
#include <unordered_set>
#include <vector>

template <typename Text> Text without(const Text &text, const Text &pattern) {
  std::basic_regex<typename Text::value_type> unwanted(pattern);
  return std::regex_match(text, unwanted) ? Text() : std::regex_replace(text, unwanted, Text());
}

template <typename Text> std::vector<Text> commonest(const Text &text, const Text &pattern) {
  std::basic_regex<typename Text::value_type> word(pattern);
  std::map<Text, int> counts;
  std::unordered_set<Text> seen;
  std::vector<Text> words;
  for (std::regex_iterator<typename Text::const_iterator> at(text.begin(), text.end(), word), end; at != end; ++at) {
    counts[at->str()]++;
    if (seen.insert(at->str()).second) words.push_back(at->str());
  }
  std::stable_sort(words.begin(), words.end(), [&](const Text &a, const Text &b) { return counts[a] > counts[b]; });
  std::sort(words.begin() + words.size() / 2, words.end());
  return words;
}

template std::vector<std::string> commonest(const std::string &, const std::string &);
template std::vector<std::wstring> commonest(const std::wstring &, const std::wstring &);
template std::string without(const std::string &, const std::string &);
template std::wstring without(const std::wstring &, const std::wstring &);
