// A GPT-2 model as it is stored.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace gpt2 {

using std::size_t;
using Tokens = std::vector<size_t>;
using Shape = std::vector<size_t>;

struct Config {
  size_t vocabulary = 0, positions = 0, layers = 0, heads = 0, width = 0, inner_width = 0;
  float epsilon = 0;
  Tokens end_tokens;
  bool is_tied = true;  // Whether wte.weight also gives the logits, in place of lm_head.weight.
};

struct Checkpoint {
  Config config;
  // Throws unless the tensor is there, with that shape. Float holds every stored type exactly.
  std::function<std::vector<float>(const std::string& name, const Shape& shape)> read;
};

// The folder is as Hugging Face's transformers saves it.
Checkpoint open_checkpoint(const std::filesystem::path& folder);

}  // namespace gpt2
