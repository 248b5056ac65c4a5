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
  const auto columns = group_by(table, [](const Result& result) { return result.contender; });
  Line headings{""};
  for (const Results& column : columns) {
    headings.push_back(column[0].contender);
  }
  std::vector<Line> lines{headings, Line(headings.size(), "---")};
  for (const Results& row : group_by(table, [](const Result& result) { return result.row.name; })) {
    Line& line = lines.emplace_back(1, row[0].row.name);
    for (const Results& column : columns) {
      line.push_back(cell(row, column[0].contender));
    }
  }

  std::printf("\n## %s\n\n", table[0].row.table.c_str());
  print_aligned(lines);
}

}  // namespace

std::string to_csv(const std::vector<Result>& results) {
  std::ostringstream csv;
  for (const auto& [row, contender, nanoseconds, wrong] : results) {
    if (std::isfinite(nanoseconds)) {
      csv << std::quoted(row.table) << ',' << std::quoted(row.name) << ',' << std::quoted(contender) << ','
          << nanoseconds << ',' << (wrong ? std::to_string(*wrong) : "") << '\n';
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
      "\nTimes are ns an element, the best of the repetitions.\n"
      "In brackets: wrong results, that is, those that differ from half16's, of 65,536 inputs.");
  for (const Results& table : group_by(measured, [](const Result& result) { return result.row.table; })) {
    print_table(table);
  }
}

}  // namespace bench
