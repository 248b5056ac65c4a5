// h16::parallel: array calls spread over OpenMP's threads, in files that are built with OpenMP.
#pragma once

#include <cfenv>
#include <exception>

#include "../../base/traits.hpp"

#if defined(_OPENMP)
#include <mutex>
#endif

// GCC's OpenMP runtime needs help to survive a fork. LLVM's has fork handlers of its own.
#if defined(_OPENMP) && defined(__GNUC__) && !defined(__clang__) && !defined(_WIN32)
#define HALF16_FORK_HANDLER
#include <omp.h>
#include <pthread.h>
#endif

// Every function that spreads work has the policy in its signature, so its namespace keeps the linker from mixing the
// two builds.
#if defined(_OPENMP)
#define HALF16_THREADING with_openmp
#else
#define HALF16_THREADING without_openmp
#endif

namespace h16 {

inline namespace HALF16_THREADING {
struct parallel_policy {
  explicit parallel_policy() = default;
};
inline constexpr parallel_policy parallel{};
}  // namespace HALF16_THREADING

namespace detail {

// The policy of a call that names none.
struct serial_policy {};
inline constexpr serial_policy serial{};

template <class Policy>
using if_policy = only_if<is_one_of<Policy, serial_policy, parallel_policy>>;

// How finely work may be divided. The defaults suit the elements of an array.
struct grain {
  size_t least_share = size_t{1} << 16;  // Less takes less time than waking a thread.
  size_t multiple = 64;  // Whole cache lines of any type, so that each share is aligned as the array is.
};

// Calls work(first, count) on ranges that cover [0, n), at most one for each thread.
template <class Policy, class Work>
HALF16_HOST_FUNCTION void spread(Policy, size_t n, Work work, grain = {}) {
  work(size_t{0}, n);
}

// Guards what the shares of one call write in common. Each call has its own: the lock of `omp critical` is global, so
// the child of a fork could inherit it from a thread that no longer exists to release it.
template <class Policy>
struct share_mutex {
  HALF16_HOST_FUNCTION void lock() {}
  HALF16_HOST_FUNCTION void unlock() {}
};

#if defined(HALF16_FORK_HANDLER)

// libgomp keeps a pool of threads for each thread that has entered a parallel region. The child of a fork inherits the
// pool without its threads, and would wait for them for ever. So the forking thread first ends its pool, and each
// process starts another when it needs one. The handler is installed on loading, not by the first call, because other
// code may start the pool and fork before then. As a template, it is installed only where a call takes the policy.
template <class Policy>
HALF16_HIDDEN inline const int fork_handler = pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr,
                                                             nullptr);

#endif

#if defined(_OPENMP)

template <>
struct share_mutex<parallel_policy> : std::mutex {};

// OpenMP's threads keep the floating-point mode that they started in, so each borrows the caller's for its share. An
// exception that leaves one of them ends the program.
template <class Work>
HALF16_HOST_FUNCTION void run_share(parallel_policy, Work& work, size_t first, size_t count, const std::fenv_t& callers,
                                    [[maybe_unused]] std::exception_ptr& failure, [[maybe_unused]] std::mutex& mutex) {
  std::fenv_t own{};
  std::fegetenv(&own);
  std::fesetenv(&callers);
#if defined(__cpp_exceptions)
  try {
    work(first, count);
  } catch (...) {
    const std::lock_guard<std::mutex> guard(mutex);
    failure = std::current_exception();
  }
#else
  work(first, count);
#endif
  std::fesetenv(&own);
}

template <class Work>
HALF16_HOST_FUNCTION void spread(parallel_policy policy, size_t n, Work work, grain size = {}) {
#if defined(HALF16_FORK_HANDLER)
  static_cast<void>(&fork_handler<parallel_policy>);
#endif
  if (n < 2 * size.least_share) return work(size_t{0}, n);
  size_t threads = 0;
  std::exception_ptr failure;
  std::mutex mutex;
  std::fenv_t callers{};
  std::fegetenv(&callers);
#pragma omp parallel
  {
    // Counting the team spares every includer <omp.h>, which not every compiler has at hand.
#pragma omp atomic
    ++threads;
#pragma omp barrier
    const size_t shares = clamped<size_t>(n / size.least_share, 1, threads);
    const size_t units = n / size.multiple;
#pragma omp for schedule(static) nowait
    for (int share = 0; share < int(shares); ++share) {
      const size_t first = units * size_t(share) / shares * size.multiple;
      const size_t end = size_t(share) + 1 == shares ? n : units * size_t(share + 1) / shares * size.multiple;
      run_share(policy, work, first, end - first, callers, failure, mutex);
    }
  }
  if (failure) std::rethrow_exception(failure);
}

#endif

}  // namespace detail
}  // namespace h16

#undef HALF16_FORK_HANDLER
#undef HALF16_THREADING
