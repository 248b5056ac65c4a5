#include "ordering.hpp"

#include <algorithm>

namespace ptxsim {
namespace {

// In ascending order, for any one block.
u64 thread_key(u32 block, unsigned thread) { return u64{block} << 11 | thread; }
u64 warp_key(u32 block, unsigned thread) { return thread_key(block, 1024 + thread / warp_size); }
u64 block_key(u32 block) { return thread_key(block, 2047); }
u64 stream_key(unsigned stream) { return u64{1} << 63 | stream; }

}  // namespace

Epoch Clock::operator[](u64 key) const {
  if (empty()) return 0;
  const auto found = std::lower_bound(entries_->begin(), entries_->end(), std::pair{key, Epoch{0}});
  return found != entries_->end() && found->first == key ? found->second : 0;
}

void Clock::join(const Clock& other) {
  if (empty()) entries_ = other.entries_;
  if (other.empty() || entries_ == other.entries_) return;
  Entries both(entries_->size() + other.entries_->size());
  std::merge(entries_->begin(), entries_->end(), other.entries_->begin(), other.entries_->end(), both.begin());
  // Of two entries with one key, the second has the later epoch.
  const auto same_key = [](const auto& a, const auto& b) { return a.first == b.first; };
  both.erase(both.begin(), std::unique(both.rbegin(), both.rend(), same_key).base());
  if (both == *other.entries_) {
    entries_ = other.entries_;
  } else if (both != *entries_) {
    *this = Clock(std::move(both));
  }
}

BlockOrder::BlockOrder(History& history, Origin origin, unsigned threads, Epoch launch_start, Clock inherited)
    : history_(history),
      id_(static_cast<u32>(history.blocks.size())),
      stream_(origin.stream),
      thread_count_(threads),
      launch_start_(launch_start),
      common_(std::move(inherited)) {
  history.blocks.push_back(origin);
  tick();
}

Epoch BlockOrder::tick() {
  now_ = history_.next_epoch();
  history_.block_of_epoch.push_back(id_);
  return now_;
}

BlockOrder::Thread& BlockOrder::state(unsigned thread) {
  threads_.resize(thread_count_);
  return threads_[thread];
}

bool BlockOrder::has_acquired(unsigned thread, Access earlier) const {
  const u32 block = history_.block_of_epoch[earlier.epoch];
  const auto holds = [&](const Clock& clock) {
    return !clock.empty() &&
           earlier.epoch < std::max({clock[thread_key(block, earlier.thread)], clock[warp_key(block, earlier.thread)],
                                     clock[block_key(block)], clock[stream_key(history_.blocks[block].stream)]});
  };
  return holds(common_) || (!threads_.empty() && holds(threads_[thread].acquired));
}

Clock BlockOrder::everything_before(unsigned thread) {
  Clock clock({{thread_key(id_, thread), tick()},
               {warp_key(id_, thread), warp_barriers_[thread / warp_size]},
               {block_key(id_), barrier_},
               {stream_key(stream_), launch_start_}});
  clock.join(common_);
  clock.join(state(thread).acquired);
  return clock;
}

Clock BlockOrder::acquired_by_any() const {
  Clock clock = common_;
  for (const Thread& thread : threads_) clock.join(thread.acquired);
  return clock;
}

void BlockOrder::block_barrier() {
  barrier_ = tick();
  common_ = acquired_by_any();
  for (Thread& thread : threads_) thread.acquired = {};
}

void BlockOrder::warp_barrier(unsigned first_thread, LaneMask members) {
  const Epoch epoch = tick();
  const bool is_whole_warp = members == ~LaneMask{0};
  if (is_whole_warp) warp_barriers_[first_thread / warp_size] = epoch;
  if (is_whole_warp && threads_.empty()) return;

  std::vector<unsigned> threads;
  Clock::Entries entries;
  for_each_lane(members, [&](unsigned lane) {
    if (first_thread + lane < thread_count_) threads.push_back(first_thread + lane);
    if (!is_whole_warp) entries.emplace_back(thread_key(id_, first_thread + lane), epoch);
  });
  Clock clock = is_whole_warp ? Clock() : Clock(std::move(entries));
  for (const unsigned thread : threads) clock.join(state(thread).acquired);
  for (const unsigned thread : threads) state(thread).acquired = clock;
}

// A fence both acquires and releases, unless it names one of the two.
void BlockOrder::fence(unsigned thread, const Instruction& in) {
  Thread& own = state(thread);
  if (!in.has(Mod::release)) {
    own.acquired.join(own.observed.block);
    if (!in.has(Mod::cta)) own.acquired.join(own.observed.device);
  }
  if (!in.has(Mod::acquire)) {
    own.fenced.block = everything_before(thread);
    if (!in.has(Mod::cta)) own.fenced.device = own.fenced.block;
  }
}

void BlockOrder::publish(unsigned thread, const Instruction& in, Released& location) {
  ScopedClocks own = threads_.empty() ? ScopedClocks{} : threads_[thread].fenced;
  if (in.has_any(Mod::release, Mod::acq_rel)) {
    own.block = everything_before(thread);
    if (!in.has(Mod::cta)) own.device = own.block;
  }
  // An atomic passes on what earlier writes released, and a store does not.
  if (in.op == Op::st) location = {};
  if (std::exchange(location.block, id_) != id_) location.clocks.block = {};
  location.clocks.block.join(own.block);
  if (!in.has(Mod::cta)) location.clocks.device.join(own.device);
}

void BlockOrder::observe(unsigned thread, const Instruction& in, const Released& location) {
  if (location.clocks.block.empty() && location.clocks.device.empty()) return;
  Thread& own = state(thread);
  const bool acquires = in.has_any(Mod::acquire, Mod::acq_rel);
  if (location.block == id_) (acquires ? own.acquired : own.observed.block).join(location.clocks.block);
  if (!in.has(Mod::cta)) (acquires ? own.acquired : own.observed.device).join(location.clocks.device);
}

}  // namespace ptxsim
