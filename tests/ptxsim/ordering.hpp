// Happens-before, which the PTX ISA calls causality order: which earlier accesses a thread is ordered after.
//
// Time is counted in epochs. A block takes the next epoch when it starts and whenever any of its threads synchronizes,
// so an epoch tells both when an access was made and by which block. Barriers and the order of a stream each need one
// epoch to describe. Vector clocks carry the rest, and stay empty in a kernel that has no fence.
#pragma once
#include <array>
#include <memory>

#include "program.hpp"
#include "ptxsim.hpp"

namespace ptxsim {

using Epoch = u32;

// All zeros stands for no access, which everything is ordered after.
struct Access {
  Epoch epoch;
  u32 thread : 10;
  u32 instruction : 22;  // its number
};

// A block, or a fill, which counts as a block of one thread.
struct Origin {
  const KernelCall* call;  // null for a fill
  unsigned index;
  unsigned stream;
};

// The blocks that have started, numbered in that order, and the epochs that they have taken.
struct History {
  std::vector<Origin> blocks;
  std::vector<u32> block_of_epoch{0};

  Epoch next_epoch() const { return static_cast<Epoch>(block_of_epoch.size()); }
  const Origin& origin(Access access) const { return blocks[block_of_epoch[access.epoch]]; }
};

// A set of accesses: for some threads, warps, blocks and streams, all that they made before some epoch.
class Clock {
 public:
  using Entries = std::vector<std::pair<u64, Epoch>>;  // sorted by the key of the thread, warp, block or stream

  Clock() = default;
  explicit Clock(Entries entries) : entries_(std::make_shared<const Entries>(std::move(entries))) {}

  bool empty() const { return entries_ == nullptr; }
  Epoch operator[](u64 key) const;
  void join(const Clock& other);

 private:
  std::shared_ptr<const Entries> entries_;  // shared, as most threads of a block have the same
};

// A clock for each scope that a fence can have. `.sys` counts as the device.
struct ScopedClocks {
  Clock block;
  Clock device;
};

// What a thread can acquire by reading the value that a location holds.
struct Released {
  ScopedClocks clocks;
  u32 block = 0;  // whose threads may take clocks.block
};

// What each thread of one block is ordered after.
class BlockOrder {
 public:
  // `launch_start` is past every epoch of the stream's earlier work, and `inherited` is what that work had acquired.
  BlockOrder(History& history, Origin origin, unsigned threads, Epoch launch_start, Clock inherited);

  const History& history() const { return history_; }
  Access access(unsigned thread, const Instruction& in) const { return {now_, thread & 0x3ff, in.number & 0x3fffff}; }
  bool made(Access access) const { return history_.block_of_epoch[access.epoch] == id_; }

  bool is_after(unsigned thread, Access earlier) const {
    if (earlier.epoch == 0) return true;
    if (made(earlier)) {
      if (earlier.epoch < barrier_ || earlier.thread == thread) return true;
      if (earlier.thread / warp_size == thread / warp_size && earlier.epoch < warp_barriers_[thread / warp_size])
        return true;
    } else if (earlier.epoch < launch_start_ && history_.origin(earlier).stream == stream_) {
      return true;
    }
    return (!threads_.empty() || !common_.empty()) && has_acquired(thread, earlier);
  }

  void block_barrier();
  void warp_barrier(unsigned first_thread, LaneMask members);
  void fence(unsigned thread, const Instruction& in);

  // The two halves of a release-acquire pair, for each strong write and each strong read.
  void publish(unsigned thread, const Instruction& in, Released& location);
  void observe(unsigned thread, const Instruction& in, const Released& location);

  Clock acquired_by_any() const;

 private:
  struct Thread {
    Clock acquired;
    ScopedClocks observed;  // by its relaxed reads, for its next fence to acquire
    ScopedClocks fenced;    // at its last fence, for its relaxed writes to release
  };

  Epoch tick();
  Thread& state(unsigned thread);
  bool has_acquired(unsigned thread, Access earlier) const;
  Clock everything_before(unsigned thread);

  History& history_;
  u32 id_;
  unsigned stream_;
  unsigned thread_count_;
  Epoch launch_start_;
  Epoch now_ = 0;
  Epoch barrier_ = 0;
  std::array<Epoch, 32> warp_barriers_{};  // those of whole warps
  Clock common_;                           // acquired by every thread
  std::vector<Thread> threads_;            // empty until one needs it
};

}  // namespace ptxsim
