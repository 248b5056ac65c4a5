// Tells a warp that spins from one that gets somewhere.
#pragma once
#include <unordered_set>

#include "program.hpp"

namespace ptxsim {

// A poll is a strong read that changes no memory. It is a repeat if the warp has made the same one before: by the same
// instruction and lanes, with the same values, and after touching the same addresses since its previous poll. So a loop
// that walks an array does not spin, whatever else it reads.
class Polls {
 public:
  // Adds to the description of the next poll.
  void note(u64 word) { hash_ = ((hash_ ^ hash_ >> 29) + word) * 0x9e3779b97f4a7c15; }

  // Ends that description.
  bool is_repeat() { return !seen_.insert(std::exchange(hash_, 0)).second; }

 private:
  u64 hash_ = 0;
  std::unordered_set<u64> seen_;
};

}  // namespace ptxsim
