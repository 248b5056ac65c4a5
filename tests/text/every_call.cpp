// Uses all of text.hpp once, for builds with other compilers and without exceptions or RTTI.
#include <half16/text.hpp>
#include <iostream>
#include <sstream>
#include <unordered_set>

int main() {
  using namespace h16::literals;
  char text[16];
  char* end = to_chars(text, text + sizeof text, 0.1_h, std::chars_format::hex).ptr;
  h16::half16 x{};
  from_chars(text, end, x, std::chars_format::hex);
  end = to_chars(text, text + sizeof text, x, std::chars_format::fixed, 5).ptr;

  h16::half16 y{};
  std::istringstream("1.0004882812500000001") >> y;
  const std::unordered_set<h16::half16> zeros{0.0_h, -0.0_h};
  const std::unordered_set<h16::half16x2> pairs{{x, y}, {y, x}};

  std::ostringstream out;
  out << to_string(x) << ' ' << std::string(text, end) << ' ' << y << ' ' << zeros.size() << ' ' << pairs.size();
  std::cout << out.str() << '\n';
  return out.str() == "0.1 0.09998 1.00098 1 2" ? 0 : 1;
}
