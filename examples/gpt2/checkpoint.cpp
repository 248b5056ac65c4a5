// GPT-2's settings and the names of its tensors, as Hugging Face's transformers has them.
#include "checkpoint.hpp"

#include <memory>

#include "common/model_settings.hpp"
#include "common/model_weights.hpp"

namespace gpt2 {
namespace {

using model_folder::about;
using model_folder::require;
using model_folder::Settings;
using std::filesystem::path;

Config read_config(const path& file) {
  Settings settings(file);
  require(settings["model_type"] == "gpt2", "this is not GPT-2: model_type must be \"gpt2\"");
  settings.enforce(model_folder::limits_of_every_model());
  // The activations are four names for one formula, GELU's tanh form.
  settings.enforce({{"activation_function", {"gelu_new", "gelu_pytorch_tanh", "gelu_python_tanh", "gelu_accurate"}},
                    {"add_cross_attention", {false}},
                    {"reorder_and_upcast_attn", {false}},
                    {"scale_attn_by_inverse_layer_idx", {false}},
                    {"scale_attn_weights", {true}}});
  settings.alias("hidden_size", "n_embd");
  settings.alias("max_position_embeddings", "n_positions");
  settings.alias("num_attention_heads", "n_head");
  settings.alias("num_hidden_layers", "n_layer");

  Config config;
  config.vocabulary = settings.size("vocab_size", 50257);
  config.positions = settings.size("n_positions", 1024);
  config.layers = settings.size("n_layer", 12);
  config.heads = settings.size("n_head", 12);
  config.width = settings.size("n_embd", 768);
  config.inner_width = settings["n_inner"].is_null() ? 4 * config.width : settings.size("n_inner", 0);
  config.epsilon = settings.fraction("layer_norm_epsilon", 1e-5F);
  config.is_tied = settings.flag("tie_word_embeddings", true);
  require(config.width % config.heads == 0, "n_embd must be a multiple of n_head");
  return config;
}

}  // namespace

Checkpoint open_checkpoint(const path& folder) {
  const path config_file = folder / "config.json";
  Config config = about(config_file, [&] { return read_config(config_file); });
  config.end_tokens = model_folder::read_end_tokens(folder);
  const auto weights = std::make_shared<model_folder::Weights>(folder, "transformer.");

  // Tying lets either tensor stand in for the other. It never replaces one that is stored.
  const bool has_words = weights->contains("wte.weight"), has_head = weights->contains("lm_head.weight");
  config.is_tied = config.is_tied && !(has_words && has_head);
  const std::string words = config.is_tied && has_head ? "lm_head.weight" : "wte.weight";
  return {config, [=](const std::string& name, const Shape& shape) {
            return weights->read(name == "wte.weight" ? words : name, shape);
          }};
}

}  // namespace gpt2
