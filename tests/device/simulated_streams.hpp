// CUDA's streams for the simulator: the work queued on each, its stream-ordered allocations, and its capture.
#pragma once
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "ptxsim/ptxsim.hpp"

namespace harness {

// Any address names a stream. There are no events, so nothing orders one stream after another inside `overlap`.
// Misuse throws std::runtime_error.
class SimulatedStreams {
 public:
  // Runs the operation at once and returns its counts, unless a capture or `overlap` holds it back.
  ptxsim::Counts submit(const void* stream, ptxsim::Operation operation);
  void overlap(const std::function<void()>& calls, std::uint64_t seed);

  ptxsim::Stream capture(const void* stream, const std::function<void()>& calls);
  void replay(const void* stream, const ptxsim::Stream& graph);
  bool is_capturing(const void* stream) const { return captures_.count(stream) != 0; }
  bool is_capturing_any() const { return !captures_.empty(); }

  void* allocate(const void* stream, std::size_t size);
  void deallocate(const void* stream, const void* memory);
  void check_for_leaks();

 private:
  struct Allocation {
    const void* stream;
    std::shared_ptr<void> memory;
    std::size_t size;
  };

  ptxsim::Counts queue(const void* stream, ptxsim::Operation operation);
  [[noreturn]] void fail(const std::string& why);
  template <class Action>
  auto reset_if_it_throws(Action action);

  std::uint64_t grids_ = 0;
  std::map<const void*, ptxsim::Stream> captures_;
  std::vector<Allocation> allocations_;

  // Inside `overlap`. The streams are in the order of their first use, so that a schedule depends on no address.
  bool holding_ = false;
  std::vector<ptxsim::Stream> held_;
  std::map<const void*, std::size_t> places_in_held_;
  std::vector<Allocation> freed_;  // which the held work still uses
};

}  // namespace harness
