// GPT-2's forward pass. Each call of the library rounds its exact result once, so the formulas alone define the logits.
#pragma once

#include <cmath>
#include <limits>
#include <memory>
#include <stdexcept>

#include <half16/array.hpp>
#include <half16/bfloat16.hpp>
#include <half16/rows.hpp>

#include "generate.hpp"

namespace gpt2 {

// The library owns no memory. These get it for an executor, and copy between that and the host's.
std::shared_ptr<void> allocate(h16::threads on, size_t bytes);
std::shared_ptr<void> allocate(const h16::gpu& on, size_t bytes);
void copy(h16::threads on, void* to, const void* from, size_t bytes);
void copy(const h16::gpu& on, void* to, const void* from, size_t bytes);

inline void check(h16::status status) {
  if (status != h16::status::ok) throw std::runtime_error(h16::describe(status));
}

// H is half16 or bfloat16.
template <class H, class Executor>
class Model {
  using Matrix = h16::matrix_view<H>;

  struct Affine {
    Matrix weight;
    const H* bias;
  };

  struct Layer {
    Affine attention_norm, attention_in, attention_out, mlp_norm, mlp_in, mlp_out;
    Matrix cache;  // A row for each position: its queries, keys and values.
  };

 public:
  Model(Executor on, const Checkpoint& checkpoint, size_t batch, size_t length) : on_(on), config_(checkpoint.config) {
    const size_t width = config_.width;
    const auto read = [&](const std::string& name, const Shape& shape) {
      const std::vector<float> stored = checkpoint.read(name, shape);
      std::vector<H> rounded(stored.size());
      h16::convert(stored.data(), rounded.data(), stored.size());
      return rounded;
    };
    const auto norm = [&](const std::string& name) {
      return Affine{upload(read(name + ".weight", {width}), width),
                    upload(read(name + ".bias", {width}), width).data()};
    };
    // GPT-2 stores a row for each input, and `linear` takes one for each output.
    const auto dense = [&](const std::string& name, size_t in, size_t out) {
      return Affine{upload(transposed(read(name + ".weight", {in, out}), in, out), in),
                    upload(read(name + ".bias", {out}), out).data()};
    };

    words_ = upload(read("wte.weight", {config_.vocabulary, width}), width);
    head_ = config_.is_tied ? words_ : upload(read("lm_head.weight", {config_.vocabulary, width}), width);
    positions_ = upload(read("wpe.weight", {config_.positions, width}), width);
    for (size_t i = 0; i < config_.layers; ++i) {
      const std::string layer = "h." + std::to_string(i);
      layers_.push_back({norm(layer + ".ln_1"), dense(layer + ".attn.c_attn", width, 3 * width),
                         dense(layer + ".attn.c_proj", width, width), norm(layer + ".ln_2"),
                         dense(layer + ".mlp.c_fc", width, config_.inner_width),
                         dense(layer + ".mlp.c_proj", config_.inner_width, width), allocate(length, 3 * width)});
    }
    final_norm_ = norm("ln_f");

    for (Matrix* matrix : {&residual_, &input_, &output_}) *matrix = allocate(batch, width);
    for (Matrix* matrix : {&scores_, &mask_}) *matrix = allocate(batch, length);
    inner_ = allocate(batch, config_.inner_width);
    logits_ = allocate<float>(batch, config_.vocabulary);
  }

  std::vector<float> operator()(const Tokens& tokens) {
    const size_t n = tokens.size();
    const size_t width = config_.width;
    const auto first_rows = [n](auto matrix) { return matrix.block(0, 0, n, matrix.cols()); };
    const Matrix x = first_rows(residual_), in = first_rows(input_), out = first_rows(output_);
    const Matrix inner = first_rows(inner_);
    const auto normalize = [&](Affine norm) {
      check(h16::layer_norm(on_, x, in, norm.weight.data(), norm.bias, config_.epsilon));
    };
    const auto project = [&](Matrix from, Affine by, Matrix to) {
      check(h16::linear(on_, from, by.weight, to, by.bias));
    };
    const auto add_to_x = [&] { check(h16::apply(on_, h16::op::add, x.data(), out.data(), x.data(), n * width)); };

    for (size_t i = 0; i < n; ++i) {
      check(h16::apply(on_, h16::op::add, words_.row(tokens[i]), positions_.row(past_ + i), x.row(i), width));
    }
    if (n > 1) write_mask(n);
    for (const Layer& layer : layers_) {
      normalize(layer.attention_norm);
      project(in, layer.attention_in, layer.cache.block(past_, 0, n, 3 * width));
      attend(layer.cache, in);
      project(in, layer.attention_out, out);
      add_to_x();

      normalize(layer.mlp_norm);
      project(in, layer.mlp_in, inner);
      check(h16::apply(on_, h16::op::gelu_tanh, inner.data(), inner.data(), n * inner.cols()));
      project(inner, layer.mlp_out, out);
      add_to_x();
    }
    normalize(final_norm_);
    // In float, since GPT-2's logits lie near -100, where many would tie in 16 bits.
    check(h16::linear(on_, in, head_, first_rows(logits_)));
    past_ += n;

    std::vector<float> logits(n * config_.vocabulary);
    copy(on_, logits.data(), logits_.data(), logits.size() * sizeof(float));
    return logits;
  }

 private:
  // For the newest rows of the cache, one head at a time.
  void attend(Matrix cache, Matrix out) const {
    const size_t n = out.rows(), seen = past_ + n;
    const size_t width = config_.width, head_width = width / config_.heads;
    const auto scale = float(1 / std::sqrt(double(head_width)));
    const Matrix scores(scores_.data(), n, seen);
    for (size_t column = 0; column < width; column += head_width) {
      const Matrix queries = cache.block(past_, column, n, head_width);
      const Matrix keys = cache.block(0, width + column, seen, head_width);
      const Matrix values = cache.block(0, 2 * width + column, seen, head_width);
      check(h16::linear(on_, queries, keys, scores));
      if (n > 1) check(h16::apply(on_, h16::op::fmin, scores.data(), mask_.data(), scores.data(), n * seen));
      check(h16::softmax(on_, scores, scores, scale));
      check(h16::matmul(on_, scores, values, out.block(0, column, n, head_width)));
    }
  }

  // An upper limit for each score: -inf hides from a token those that come after it.
  void write_mask(size_t n) const {
    constexpr H infinity = std::numeric_limits<H>::infinity();
    std::vector<H> mask;
    for (size_t query = past_; query < past_ + n; ++query) {
      for (size_t key = 0; key < past_ + n; ++key) mask.push_back(key <= query ? infinity : -infinity);
    }
    copy(on_, mask_.data(), mask.data(), mask.size() * sizeof(H));
  }

  template <class T = H>
  h16::matrix_view<T> allocate(size_t rows, size_t cols) {
    memory_.push_back(gpt2::allocate(on_, rows * cols * sizeof(T)));
    return {static_cast<T*>(memory_.back().get()), rows, cols};
  }

  Matrix upload(const std::vector<H>& values, size_t cols) {
    const Matrix matrix = allocate(values.size() / cols, cols);
    copy(on_, matrix.data(), values.data(), values.size() * sizeof(H));
    return matrix;
  }

  static std::vector<H> transposed(const std::vector<H>& values, size_t rows, size_t cols) {
    std::vector<H> result(values.size());
    for (size_t j = 0; j < cols; ++j) {
      for (size_t i = 0; i < rows; ++i) result[j * rows + i] = values[i * cols + j];
    }
    return result;
  }

  Executor on_;
  Config config_;
  std::vector<std::shared_ptr<void>> memory_;
  Matrix words_, head_, positions_;
  std::vector<Layer> layers_;
  Affine final_norm_;
  Matrix residual_, input_, output_, inner_, scores_, mask_;
  h16::matrix_view<float> logits_;
  size_t past_ = 0;  // How many tokens the caches hold.
};

template <class Executor>
Forward load_model_on(Executor on, const Checkpoint& checkpoint, h16::dtype type, size_t batch, size_t length) {
  if (type == h16::dtype::bfloat16) return Model<h16::bfloat16, Executor>(on, checkpoint, batch, length);
  return Model<h16::half16, Executor>(on, checkpoint, batch, length);
}

}  // namespace gpt2
