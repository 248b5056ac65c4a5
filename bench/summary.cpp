#include "summary.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <iomanip>
#include <iterator>
#include <sstream>

namespace bench {
namespace {

using Results = std::vector<Result>;
using Line = std::vector<std::string>;

template <class Key>
std::vector<Results> group_by(const Results& results, Key key) {
  std::vector<Results> groups;
  for (const Result& result : results) {
    auto group = std::find_if(groups.begin(), groups.end(), [&](const Results& g) { return key(g[0]) == key(result); });
    if (group == groups.end()) {
      group = groups.emplace(group);
    }
    group->push_back(result);
  }
  return groups;
}

// Three significant digits, and never an exponent.
std::string format(double value) {
  const double decimals = std::clamp(2 - std::floor(std::log10(value)), 0.0, 9.0);
  char text[32];
  std::snprintf(text, sizeof text, "%.*f", static_cast<int>(decimals), value);
  return text;
}

std::string cell(const Results& row, const std::string& contender) {
  for (const Result& result : row) {
    if (result.contender == contender) {
      return format(result.nanoseconds) + (result.wrong ? " (" + std::to_string(*result.wrong) + ")" : "");
    }
  }
  return "-";
}

std::optional<double> best_time(const Results& row, Role role) {
  std::optional<double> best;
  for (const Result& result : row) {
    if (result.role == role && (!best || result.nanoseconds < *best)) {
      best = result.nanoseconds;
    }
  }
  return best;
}

// A column that divides the best time in one role by the best in another.
struct Ratio {
  const char* heading;
  Role numerator;
  Role denominator;
  std::vector<double> values = {};

  std::string add(const Results& row) {
    const auto above = best_time(row, numerator);
    const auto below = best_time(row, denominator);
    return above && below ? format(values.emplace_back(*above / *below)) : "-";
  }

  void print_overall() const {
    if (values.empty()) {
      return;
    }
    double log_sum = 0;
    for (const double value : values) {
      log_sum += std::log(value);
    }
    const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
    std::printf("%s: geometric mean %.2f over %zu rows, from %.2f to %.2f\n", heading,
                std::exp(log_sum / static_cast<double>(values.size())), values.size(), *least, *greatest);
  }
};

void print_aligned(const std::vector<Line>& lines) {
  std::vector<int> widths(lines[0].size());
  for (const Line& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      widths[i] = std::max(widths[i], static_cast<int>(line[i].size()));
    }
  }
  for (const Line& line : lines) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      std::printf("| %-*s ", widths[i], line[i].c_str());
    }
    std::puts("|");
  }
}

void print_table(const Results& table) {
  Ratio ratios[] = {{"best peer / ours", Role::peer, Role::ours}, {"ours / copy", Role::ours, Role::copy}};
  auto columns = group_by(table, [](const Result& result) { return result.contender; });
  std::stable_sort(columns.begin(), columns.end(), [](const auto& a, const auto& b) { return a[0].role < b[0].role; });

  Line headings{""};
  for (const Results& column : columns) {
    headings.push_back(column[0].contender + (column[0].role == Role::peer ? "*" : ""));
  }
  for (const Ratio& ratio : ratios) {
    headings.emplace_back(ratio.heading);
  }
  std::vector<Line> lines{headings, Line(headings.size(), "---")};
  for (const Results& row : group_by(table, [](const Result& result) { return result.row.name; })) {
    Line& line = lines.emplace_back(1, row[0].row.name);
    for (const Results& column : columns) {
      line.push_back(cell(row, column[0].contender));
    }
    for (Ratio& ratio : ratios) {
      line.push_back(ratio.add(row));
    }
  }

  std::printf("\n## %s\n\n", table[0].row.table.c_str());
  print_aligned(lines);
  std::puts("");
  for (const Ratio& ratio : ratios) {
    ratio.print_overall();
  }
}

}  // namespace

std::string to_csv(const std::vector<Result>& results) {
  std::ostringstream csv;
  for (const auto& [row, contender, role, nanoseconds, wrong] : results) {
    if (std::isfinite(nanoseconds)) {
      csv << std::quoted(row.table) << ',' << std::quoted(row.name) << ',' << std::quoted(contender) << ','
          << (role == Role::peer) << ',' << nanoseconds << ',' << (wrong ? std::to_string(*wrong) : "") << '\n';
    }
  }
  return csv.str();
}

void print_summary(const std::vector<Result>& results) {
  Results measured;
  std::copy_if(results.begin(), results.end(), std::back_inserter(measured),
               [](const Result& result) { return std::isfinite(result.nanoseconds); });
  if (measured.empty()) {
    return;
  }
  std::puts(
      "\nTimes are ns an element, the best of the repetitions. A star marks the peers.\n"
      "In brackets: wrong results, that is, those that differ from half16's, of 65,536 inputs.");
  for (const Results& table : group_by(measured, [](const Result& result) { return result.row.table; })) {
    print_table(table);
  }
}

}  // namespace bench
