// A model's tensors: in model.safetensors, or else in the shards that model.safetensors.index.json lists.
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include <half16/array.hpp>
#include <half16/bfloat16.hpp>

#include "file.hpp"

namespace model_folder {

using Shape = std::vector<size_t>;

// The length of a header in 8 bytes; the header, in JSON; the tensors. All numbers are little-endian.
class Safetensors {
 public:
  explicit Safetensors(const path& file) : stream_(open(file)), size_(std::filesystem::file_size(file)) {
    const std::vector<char> start = items<char>(0, 8);
    require(std::string(start.data(), 8) != "version ", "this is a Git LFS pointer: 'git lfs pull' fetches the model");
    const std::uint64_t length = items<std::uint64_t>(0, 1)[0];
    require(length <= 100'000'000, "this is not a safetensors file");
    require(length <= size_ - 8, "the file is cut short");
    header_ = json::parse(items<char>(8, length), nullptr, false);
    require(header_.is_object(), "this is not a safetensors file: its header is no JSON object");
    data_start_ = 8 + length;
  }

  bool contains(const std::string& name) const { return header_.contains(name); }

  std::vector<float> read(const std::string& name, const Shape& shape) {
    const json& entry = header_.at(name);
    const Shape stored = numbers(entry.at("shape"), "the shape of " + name);
    require(stored == shape,
            name + " has the shape " + json(stored).dump() + ", but config.json needs " + json(shape).dump());

    const auto type_name = entry.at("dtype").get<std::string>();
    const auto type = h16::parse_dtype(type_name).value_or(h16::dtype::boolean);
    require(type == h16::dtype::float32 || type == h16::dtype::float16 || type == h16::dtype::bfloat16,
            name + " holds " + type_name + ", not F32, F16 or BF16");

    size_t count = 1;
    for (const size_t length : shape) count *= length;
    const std::vector<size_t> range = numbers(entry.at("data_offsets"), "the offsets of " + name);
    require(range.size() == 2 && range[0] < range[1] && range[1] - range[0] == count * h16::dtype_size(type),
            "the offsets of " + name + " do not fit its shape");
    require(range[1] <= size_ - data_start_, "the file is cut short: " + name + " lies past its end");
    claim(name, range[0], range[1]);

    const size_t offset = data_start_ + range[0];
    if (type == h16::dtype::float16) return widened(items<h16::half16>(offset, count));
    if (type == h16::dtype::bfloat16) return widened(items<h16::bfloat16>(offset, count));
    return items<float>(offset, count);
  }

 private:
  struct Claim {
    size_t begin;
    std::string name;
  };

  // No two tensors share a byte. So a damaged offset shows, and a small file cannot pass for a model of any size.
  void claim(const std::string& name, size_t begin, size_t end) {
    const auto next = claims_by_end_.upper_bound(begin);
    if (next != claims_by_end_.end() && next->second.begin < end) {
      require(next->second.name == name, "the offsets of " + name + " overlap those of " + next->second.name);
    }
    claims_by_end_[end] = {begin, name};
  }

  template <class T>
  std::vector<T> items(size_t offset, size_t count) {
    std::vector<T> result(count);
    stream_.seekg(std::streamoff(offset));
    stream_.read(reinterpret_cast<char*>(result.data()), std::streamsize(count * sizeof(T)));
    require(stream_.good(), "the file is cut short");
    return result;
  }

  template <class H>
  static std::vector<float> widened(const std::vector<H>& values) {
    std::vector<float> result(values.size());
    h16::convert(values.data(), result.data(), values.size());
    return result;
  }

  std::ifstream stream_;
  size_t size_;
  size_t data_start_ = 0;
  json header_;
  std::map<size_t, Claim> claims_by_end_;  // The tensors that have been read.
};

class Weights {
 public:
  // A model with a head stores the other tensors under a prefix, and a model without one does not. Both are found.
  Weights(const path& folder, std::string prefix) : prefix_(std::move(prefix)), source_(folder / "model.safetensors") {
    const path index = folder / "model.safetensors.index.json";
    if (is_present(source_) || !is_present(index)) {
      add_file(source_);
      return;
    }
    source_ = index;
    for (const std::string& shard : about(index, [&] { return shards_in(index); })) add_file(folder / shard);
  }

  bool contains(const std::string& name) const { return !places_of(name).empty(); }

  // Throws unless the tensor is there once, with that shape. Float holds every stored type exactly.
  std::vector<float> read(const std::string& name, const Shape& shape) {
    const std::vector<Place> places = places_of(name);
    require(places.size() == 1,
            source_.string() + ": the tensor " + name + (places.empty() ? " is missing" : " is stored more than once"));
    const Place& place = places[0];
    return about(place.file, [&] { return files_.at(place.file).read(place.key, shape); });
  }

 private:
  struct Place {
    path file;
    std::string key;
  };

  // As in transformers, the index only says which files to open. Their own headers say what they hold.
  static std::vector<std::string> shards_in(const path& index) {
    json object = read_object(index);
    const json& map = object["weight_map"];
    require(map.is_object(), "weight_map must name a file for each tensor");
    std::vector<std::string> shards;
    for (const json& entry : map) {
      const path shard = path(entry.get<std::string>()).lexically_normal();
      require(!shard.empty() && shard.is_relative() && *shard.begin() != "..",
              "the shard " + entry.dump() + " is not in the model's folder");
      shards.push_back(shard.string());
    }
    return shards;
  }

  void add_file(const path& file) {
    about(file, [&] { files_.try_emplace(file, file); });
  }

  std::vector<Place> places_of(const std::string& name) const {
    std::vector<Place> places;
    for (const auto& [file, tensors] : files_) {
      for (const std::string& key : {name, prefix_ + name}) {
        if (tensors.contains(key)) places.push_back({file, key});
      }
    }
    return places;
  }

  std::string prefix_;
  path source_;  // The one file, or the index.
  std::map<path, Safetensors> files_;
};

}  // namespace model_folder
