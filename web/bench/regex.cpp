// Over 100,000 lines of IR, in thousands of small functions of the standard library.

#include <regex>
#include <string>

template <typename Text> Text without(const Text &text, const Text &pattern) {
  std::basic_regex<typename Text::value_type> unwanted(pattern);
  return std::regex_match(text, unwanted) ? Text() : std::regex_replace(text, unwanted, Text());
}

template std::string without(const std::string &, const std::string &);
template std::wstring without(const std::wstring &, const std::wstring &);
