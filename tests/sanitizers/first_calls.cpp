// Many threads make the first array calls of the process at once, and each then changes the instruction set.
#include <atomic>
#include <half16/array.hpp>
#include <thread>
#include <vector>

int main() {
  constexpr int callers = 8;
  const std::vector<h16::half16> in(100, h16::half16::from_bits(0x1F79));

  // Relaxed, so that the test orders nothing that the library does not.
  std::atomic<int> started{0};
  std::atomic<int> right{0};
  std::vector<std::thread> threads;
  threads.reserve(callers);
  for (int i = 0; i < callers; ++i) {
    threads.emplace_back([&] {
      std::vector<h16::half16> out(in.size());
      started.fetch_add(1, std::memory_order_relaxed);
      while (started.load(std::memory_order_relaxed) < callers) std::this_thread::yield();
      h16::apply(h16::op::exp, in.data(), out.data(), in.size());
      if (out.front().bits() == 0x3C07 && out.back().bits() == 0x3C07) right.fetch_add(1, std::memory_order_relaxed);
      h16::use_isa(h16::isa::scalar);
    });
  }
  for (std::thread& thread : threads) thread.join();
  return right == callers ? 0 : 1;
}
