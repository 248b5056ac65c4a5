// Splits PTX text into words and punctuation.
#pragma once
#include <algorithm>
#include <cctype>

#include "program.hpp"

namespace ptxsim {

class Tokens {
 public:
  explicit Tokens(std::string_view text) : rest_(text), counted_(text.data()) { advance(); }

  bool at_end() const { return current_.empty(); }
  std::string_view peek() const {
    if (at_end()) fail("unexpected end of PTX");
    return current_;
  }
  std::string_view next() {
    const std::string_view token = peek();
    advance();
    return token;
  }
  bool take(std::string_view token) {
    if (peek() != token) return false;
    advance();
    return true;
  }
  void expect(std::string_view token) {
    if (!take(token)) fail("expected " + std::string(token) + ", found " + std::string(current_));
  }
  void skip_past(std::string_view token) {
    while (!take(token)) advance();
  }

  // The line that the next token is on.
  u32 line() {
    const char* const start = current_.data();
    line_ += static_cast<u32>(std::count(counted_, start, '\n'));
    counted_ = start;
    return line_;
  }

 private:
  bool starts_with(std::string_view prefix) const { return rest_.substr(0, prefix.size()) == prefix; }
  void drop_past(std::string_view end) {
    rest_.remove_prefix(std::min(rest_.find(end), rest_.size()));
    rest_.remove_prefix(std::min(end.size(), rest_.size()));
  }

  void drop_blanks() {
    while (!rest_.empty()) {
      if (std::isspace(static_cast<unsigned char>(rest_[0])) != 0) {
        rest_.remove_prefix(1);
      } else if (starts_with("//") || starts_with(".loc\t") || starts_with(".loc ") || starts_with(".file")) {
        drop_past("\n");
      } else if (starts_with("/*")) {
        drop_past("*/");
      } else {
        return;
      }
    }
  }

  void advance() {
    drop_blanks();
    std::size_t length = 0;
    while (length < rest_.size()) {
      const char c = rest_[length];
      if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '.' || c == '_' || c == '$' || c == '%') {
        ++length;
      } else if (rest_.substr(length, 2) == "::") {
        length += 2;
      } else {
        break;
      }
    }
    current_ = rest_.substr(0, std::max<std::size_t>(length, 1));
    rest_.remove_prefix(current_.size());
  }

  std::string_view rest_;
  std::string_view current_;
  const char* counted_;  // how far `line_` has been brought
  u32 line_ = 1;
};

}  // namespace ptxsim
