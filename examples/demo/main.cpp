// Applies one function to a raw file and compares it with the detour through float, or converts the file.
#include <algorithm>
#include <cctype>
#include <cstdio>
#include <iterator>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "demo/conversion.hpp"
#include "demo/file_names.hpp"
#include "demo/raw_file.hpp"
#include "demo/run.hpp"

namespace demo {
namespace {

#define NAME(name) #name,
#define ALIAS(alias, name) {#alias, #name},
constexpr std::string_view names[] = {DEMO_FUNCTIONS(NAME)};
constexpr std::pair<std::string_view, std::string_view> aliases[] = {HALF16_UNARY_ALIASES(ALIAS)};

constexpr const char* usage = R"(usage: tools/demo [FUNCTION [INPUT [OUTPUT]]]

Applies FUNCTION to every value in INPUT, on the GPU if there is one, and compares speed and results with the detour
through float. INPUT and OUTPUT hold raw binary16 values, as numpy's tofile writes them, and may be the same file.
Without INPUT it makes normal(0, 2) data; without FUNCTION it applies gelu.

usage: tools/demo convert [--dtype TYPE] [--to TYPE] [INPUT [OUTPUT]]

Reports how many of INPUT's values overflow, or are flushed to zero, in each narrow type or in that of --to. For the
float8 types it also tries the scale that fits the largest value. OUTPUT gets the values as --to, with no scale.

--dtype is the type of INPUT: float16, bfloat16, float32, float8_e4m3fn or float8_e5m2. A FUNCTION takes the first two;
bfloat16 runs on the CPU and is not timed. A name such as x.bf16, x.e4m3 or x_f32.bin gives a file's type too, and must
agree with --dtype or --to. With neither a name nor an option to say, INPUT is float16.

Text and containers, such as CSV, .npy and .safetensors files, are neither read nor overwritten.
)";

std::string list_functions() {
  std::string list = "The functions, in any letter case:";
  std::size_t count = 0;
  const auto add = [&](std::string_view name) { list.append(count++ % 15 == 0 ? "\n  " : " ").append(name); };
  std::for_each(std::begin(names), std::end(names), add);
  for (const auto& alias : aliases) {
    add(alias.first);
  }
  return list;
}

std::size_t find_function(const std::string& spelling) {
  std::string name = spelling;
  for (char& c : name) {
    c = c == '-' ? '_' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  for (const auto& [alias, meaning] : aliases) {
    if (name == alias) {
      name = meaning;
    }
  }
  const auto* found = std::find(std::begin(names), std::end(names), name);
  if (found == std::end(names)) {
    throw std::runtime_error("unknown function '" + spelling + "'\n" + list_functions());
  }
  return static_cast<std::size_t>(found - names);
}

Comparison run_on_best_path(std::size_t function, const samples::Values& input) {
#ifdef DEMO_WITH_CUDA
  if (auto comparison = run_on_gpu(function, input)) {
    return std::move(*comparison);
  }
  const char* reason = "no GPU found";
#else
  const char* reason = "built without nvcc";
#endif
  Comparison comparison = run_on_cpu(function, input);
  comparison.path += std::string(" (GPU skipped: ") + reason + ")";
  return comparison;
}

void print(const Comparison& comparison) {
  const auto& [path, ours, detour] = comparison;
  std::printf("path:           %s\n", path.c_str());
  if (ours.values.empty()) {
    return;
  }
  const double scale = 1e9 / static_cast<double>(ours.values.size());
  std::printf("half16:         %.4f ns a value\n", ours.seconds * scale);
  std::printf("through float:  %.4f ns a value, %.1f times as long; %zu of its results differ\n",
              detour.seconds * scale, detour.seconds / ours.seconds,
              samples::count_differences(ours.values, detour.values));
}

void print_input(std::size_t function, std::size_t count, const std::vector<std::string>& arguments) {
  std::printf("%s of %zu values from %s\n", std::string(names[function]).c_str(), count,
              arguments.size() > 1 ? arguments[1].c_str() : "normal(0, 2), folded into its domain");
}

void print_output(const std::vector<std::string>& arguments) {
  std::printf("output:         %s\n",
              arguments.size() > 2 ? arguments[2].c_str() : "not written, since no file was named");
}

void apply_to_bfloat16(std::size_t function, const std::vector<std::string>& arguments) {
  std::vector<h16::bfloat16> values;
  if (arguments.size() > 1) {
    values = read_raw_file<h16::bfloat16>(arguments[1], h16::dtype::bfloat16);
  } else {
    for (const h16::half16 x : samples::normal(samples::domain_of(names[function]), 1 << 22)) values.emplace_back(x);
  }
  const std::size_t differences = run_on_bfloat16(function, values);
  if (arguments.size() > 2) {
    write_raw_file(arguments[2], h16::dtype::bfloat16, values);
  }
  print_input(function, values.size(), arguments);
  std::printf("path:           CPU, bfloat16 one at a time\nthrough float:  %zu of its results differ\n", differences);
  print_output(arguments);
}

void run(const std::vector<std::string>& words) {
  std::vector<std::string> arguments;
  std::optional<h16::dtype> from;
  std::optional<h16::dtype> to;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& argument = words[i];
    if (argument == "--help" || argument == "-h") {
      std::printf("%s\n%s\n", usage, list_functions().c_str());
      return;
    }
    const std::string option = argument.substr(0, argument.find('='));
    if (option == "--dtype" || option == "--to") {
      if (option == argument && ++i == words.size()) {
        throw std::runtime_error(option + " needs a type; see --help");
      }
      (option == "--to" ? to : from) = find_dtype(option == argument ? words[i] : argument.substr(option.size() + 1));
    } else if (argument.rfind('-', 0) == 0) {
      throw std::runtime_error("unknown option '" + argument + "'; see --help");
    } else {
      arguments.push_back(argument);
    }
  }
  if (arguments.size() > 3) {
    throw std::runtime_error("too many arguments; see --help");
  }
  if (arguments.size() > 1) {
    from = type_of_file(arguments[1], from, "--dtype");
  }
  if (arguments.size() > 2 && !from) {
    refuse_to_replace_on_a_guess(arguments[1], arguments[2]);
  }
  const h16::dtype type = from.value_or(h16::dtype::float16);
  if (!arguments.empty() && arguments[0] == "convert") {
    if (arguments.size() > 2) {
      to = type_of_file(arguments[2], to, "--to");
    }
    return run_conversion(type, to, {arguments.begin() + 1, arguments.end()});
  }
  if (to || (type != h16::dtype::float16 && type != h16::dtype::bfloat16)) {
    throw std::runtime_error("a function keeps the type, float16 or bfloat16; convert takes the others");
  }
  if (arguments.size() > 2) {
    type_of_file(arguments[2], type, "the input");
  }

  const std::size_t function = find_function(arguments.empty() ? "gelu" : arguments[0]);
  if (type == h16::dtype::bfloat16) {
    return apply_to_bfloat16(function, arguments);
  }
  const bool has_input = arguments.size() > 1;
  const samples::Values input = has_input ? read_raw_file<h16::half16>(arguments[1], type)
                                          : samples::normal(samples::domain_of(names[function]), 1 << 22);
  const Comparison comparison = run_on_best_path(function, input);
  if (arguments.size() > 2) {
    write_raw_file(arguments[2], type, comparison.half16.values);
  }

  print_input(function, input.size(), arguments);
  print(comparison);
  print_output(arguments);
}

}  // namespace
}  // namespace demo

int main(int argc, char** argv) {
  try {
    demo::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::bad_alloc&) {
    std::fputs("half16_demo: the input does not fit in memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "half16_demo: %s\n", error.what());
  }
  return 1;
}
