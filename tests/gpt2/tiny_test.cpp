// The logits of a small seeded model have one hash in each format, however the model is built and run. It needs no
// file, so it also runs in the emulators and in the GPU bundle.
#include <gtest/gtest.h>

#include <cmath>

#include "gpt2/generate.hpp"
#include "support/each_path.hpp"

extern "C" void omp_set_num_threads(int);  // From <omp.h>, which clang-tidy does not have.

namespace {

// From NumPy's pass. test_logits.py checks them, on the same model and prompt in models.py.
constexpr std::uint64_t float16_hash = 0x315e0390111d29a4;
constexpr std::uint64_t bfloat16_hash = 0xa5cdf8cf7813dff8;

// From -1/4 to 1/4, or that far from 1 for the weights of a norm.
std::vector<float> seeded(const std::string& name, const gpt2::Shape& shape) {
  std::uint64_t seed = 0;
  for (const char letter : name) seed = seed * 131 + std::uint64_t(letter);
  const int centre = shape.size() == 1 && name.find("weight") != std::string::npos ? 1 << 22 : 0;
  std::vector<float> values(shape.size() == 1 ? shape[0] : shape[0] * shape[1]);
  for (float& value : values) {
    std::uint64_t bits = ++seed * 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 32) * 0x9E3779B97F4A7C15;
    value = float(int(bits >> 43) - (1 << 20) + centre) * 0x1p-22F;
  }
  return values;
}

void expect_the_hashes(std::size_t batch) {
  const gpt2::Checkpoint tiny{{1031, 16, 2, 3, 72, 136, 1e-5F, {}}, seeded};
  const gpt2::Tokens prompt = {0, 1030, 7, 7, 512, 64, 999};
  EXPECT_EQ(generate(tiny, {h16::dtype::float16, prompt, batch, 3}).hash, float16_hash) << "batch " << batch;
  EXPECT_EQ(generate(tiny, {h16::dtype::bfloat16, prompt, batch, 3}).hash, bfloat16_hash) << "batch " << batch;
}

#if defined(GPT2_ON_DEVICE)

class Gpt2OnDevice : public testing::TestWithParam<std::size_t> {};
INSTANTIATE_TEST_SUITE_P(Batch, Gpt2OnDevice, testing::Values(7, 1));

TEST_P(Gpt2OnDevice, HasTheHashes) {
  try {
    expect_the_hashes(GetParam());
  } catch (const std::runtime_error& error) {
    if (std::string(error.what()).rfind("no GPU", 0) != 0) throw;
    GTEST_SKIP() << error.what();
  }
}

#else

using Gpt2 = OnEachPath;
HALF16_ON_EACH_PATH(Gpt2);

TEST_P(Gpt2, HasTheHashesHoweverThePromptIsFed) {
  for (const std::size_t batch : {7U, 3U, 1U}) expect_the_hashes(batch);
}

#if defined(_OPENMP)
TEST_P(Gpt2, HasTheHashesOnAnyThreads) {
  for (const int threads : {1, 2, 3}) {
    omp_set_num_threads(threads);
    expect_the_hashes(7);
  }
  // OpenMP starts its threads only when a call has enough work to share.
  EXPECT_GE(std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}), 3);
}
#endif

#endif

}  // namespace
