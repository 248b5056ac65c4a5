#include "checkpoint.hpp"

#include <memory>

#include "folder/settings.hpp"
#include "folder/weights.hpp"
#include "gpt2/settings.hpp"
#include "llama/settings.hpp"

namespace language_model {

Config read_config(Architecture architecture, const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / "config.json";
  Config config = model_folder::about(file, [&] {
    model_folder::Settings settings(model_folder::read_object(file));
    return architecture == Architecture::gpt2 ? gpt2::read_config(settings) : llama::read_config(settings);
  });
  const std::filesystem::path adapter = folder / "adapter_config.json";
  model_folder::require(!model_folder::is_present(adapter),
                        adapter.string() + ": the example applies no adapter, so merge it into the weights");
  config.end_tokens = model_folder::read_end_tokens(folder);
  return config;
}

Checkpoint open_checkpoint(Architecture architecture, const std::filesystem::path& folder) {
  const bool is_gpt2 = architecture == Architecture::gpt2;
  Config config = read_config(architecture, folder);
  const auto weights = std::make_shared<model_folder::Weights>(folder, is_gpt2 ? gpt2::prefix : llama::prefix);

  // Tying lets either tensor stand in for the other. It never replaces one that is stored.
  const char* const embedding = is_gpt2 ? gpt2::embedding : llama::embedding;
  const bool has_head = weights->contains("lm_head.weight");
  config.is_tied = config.is_tied && !(has_head && weights->contains(embedding));
  const bool has_head_alone = config.is_tied && has_head;
  return {config, [=](const std::string& name, const Shape& shape) {
            return weights->read(has_head_alone && name == embedding ? "lm_head.weight" : name, shape);
          }};
}

}  // namespace language_model
