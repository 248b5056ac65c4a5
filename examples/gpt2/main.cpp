// The part of tools/gpt2 that works on token ids. front_end.py has the options, the download and the tokenizer.
#include <charconv>
#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <iostream>
#include <stdexcept>

#include <half16/array.hpp>

#include "common/model_output.hpp"
#include "generate.hpp"

namespace gpt2 {
namespace {

constexpr const char* usage =
    "usage: half16_gpt2 FOLDER DTYPE ISA BATCH NEW_TOKENS [LOGITS_FILE] < token ids\n"
    "Prints each new id on a line, then an empty line and a report. For text, use tools/gpt2.";

size_t parse_number(const std::string& word) {
  size_t number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  if (error != std::errc() || *end != 0) throw std::runtime_error("'" + word + "' is not a count or a token id");
  return number;
}

void choose_isa(const std::string& name) {
  using h16::isa;
  const std::pair<const char*, isa> sets[] = {{"best", h16::active_isa()},
                                              {"scalar", isa::scalar},
                                              {"avx2", isa::avx2},
                                              {"avx512", isa::avx512},
                                              {"neon", isa::neon}};
  for (const auto& [known, set] : sets) {
    if (name == known && h16::use_isa(set)) return;
  }
  throw std::runtime_error("this CPU has no " + name);
}

void run(const std::vector<std::string>& words) {
  if (words.size() != 5 && words.size() != 6) throw std::runtime_error(usage);
  Tokens prompt;
  for (std::string word; std::cin >> word;) prompt.push_back(parse_number(word));
  const auto type = words[1] == "half16" ? h16::dtype::float16 : h16::parse_dtype(words[1]);
  if (!type) throw std::runtime_error("unknown dtype '" + words[1] + "': it must be float16 or bfloat16");
  choose_isa(words[2]);
  Request request{*type, prompt, parse_number(words[3]), parse_number(words[4])};
  request.on_token = [](size_t token) { std::cout << token << '\n' << std::flush; };

  const Checkpoint checkpoint = open_checkpoint(words[0]);
  std::ofstream file;
  if (words.size() == 6) {
    model_folder::refuse_output_onto_model(words[5], words[0], checkpoint.config.vocabulary * sizeof(float));
    request.on_logits = [&](const std::vector<float>& logits) {
      if (!file.is_open()) file.open(words[5], std::ios::binary);  // Only now, so that a refusal leaves it as it was.
      file.write(reinterpret_cast<const char*>(logits.data()), std::streamsize(logits.size() * sizeof(float)));
      if (!file.flush()) throw std::runtime_error("cannot write " + words[5]);
    };
  }

  const Report report = generate(checkpoint, request);
  std::printf("\nprompt:    %zu tokens, %.1f a second\n", prompt.size(), double(prompt.size()) / report.prompt_seconds);
  std::printf("generated: %zu tokens", report.new_tokens);
  if (report.new_tokens > 1) std::printf(", %.1f a second", double(report.new_tokens - 1) / report.later_seconds);
  if (report.new_tokens < request.new_tokens) std::printf(", until the text or the model's positions ended");
  std::printf("\nlogits:    %016" PRIx64 "\n", report.hash);
}

}  // namespace
}  // namespace gpt2

int main(int argc, char** argv) {
  try {
    gpt2::run({argv + 1, argv + argc});
    return 0;
  } catch (const std::bad_alloc&) {
    std::fputs("gpt2: the model does not fit in memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gpt2: %s\n", error.what());
  }
  return 1;
}
