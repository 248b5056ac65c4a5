// Planted faults, each of which a check must report under every schedule, beside the correct twins that must pass.
#include <gtest/gtest.h>

#include <array>
#include <set>
#include <stdexcept>

#include "ptxsim/ptxsim.hpp"

namespace {

constexpr unsigned seeds = 20;

// A launch of `body`. It finds its thread in t and its block in b. `first` holds in thread 0 of block 0, and `last` in
// the grid's last thread. g points to global memory, which starts as zeros, and s is shared.
struct Kernel {
  std::string body;
  unsigned blocks = 1;
  unsigned threads = 1;
};

struct Outcome {
  std::string failure;
  alignas(16) std::array<std::uint32_t, 64> memory{};
};

ptxsim::KernelCall prepare(const Kernel& kernel, Outcome& outcome) {
  const std::string ptx = R"(.func wait(.param .u64 flag) { .reg .b64 f; .reg .b32 v; .reg .pred p;
      ld.param.u64 f, [flag]; again: ld.acquire.gpu.u32 v, [f]; setp.eq.u32 p, v, 0; @p bra again; }
    .entry test(.param .u64 memory) { .reg .b64 g, d; .reg .b32 t, b, i, n, r, x; .reg .pred first, last, p;
      .shared .align 16 .b8 s[256]; ld.param.u64 g, [memory]; mov.u32 t, %tid.x; mov.u32 b, %ctaid.x;
      mad.lo.u32 i, b, %ntid.x, t; mad.lo.s32 n, %nctaid.x, %ntid.x, -1; setp.eq.u32 first, i, 0; setp.eq.u32 last, i, n;
  )" + kernel.body + "\n done: ret; }";
  void* const pointer = outcome.memory.data();
  const ptxsim::Bytes argument{static_cast<const void*>(&pointer), sizeof pointer};
  return ptxsim::Module(ptx).prepare(
      "test",
      {kernel.blocks, kernel.threads, 0, ptxsim::ErrorModel::none, {argument}, {{pointer, sizeof outcome.memory}}});
}

using Streams = std::vector<std::vector<Kernel>>;

// A kernel with no body stands for a fill of the first word with ones.
Outcome run(const Streams& kernels, unsigned seed) {
  Outcome outcome;
  std::vector<ptxsim::Stream> streams;
  for (const std::vector<Kernel>& stream : kernels) {
    streams.emplace_back();
    for (const Kernel& kernel : stream) {
      streams.back().push_back(kernel.body.empty() ? ptxsim::Operation(ptxsim::Fill{outcome.memory.data(), 0xff, 4})
                                                   : prepare(kernel, outcome));
    }
  }
  try {
    ptxsim::run(streams, seed);
  } catch (const std::runtime_error& error) {
    outcome.failure = error.what();
  }
  return outcome;
}

void expect_passes(const Streams& streams, unsigned schedules = seeds) {
  for (unsigned seed = 0; seed < schedules; ++seed) ASSERT_EQ(run(streams, seed).failure, "") << streams[0][0].body;
}

void expect_reports(const char* message, const Streams& streams, unsigned schedules = seeds) {
  for (unsigned seed = 0; seed < schedules; ++seed) {
    ASSERT_PRED_FORMAT2(testing::IsSubstring, message, run(streams, seed).failure) << streams[0][0].body << seed;
  }
}

// The body has a place marked by '#'. It is faulty with each of `wrong` there, and correct with each of `right`.
void expect_twins(const char* message, const Kernel& kernel, const std::vector<std::string>& wrong,
                  const std::vector<std::string>& right) {
  const auto with = [&](const std::string& text) {
    Kernel twin = kernel;
    twin.body.replace(twin.body.find('#'), 1, text);
    return Streams{{twin}};
  };
  for (const std::string& text : wrong) expect_reports(message, with(text));
  for (const std::string& text : right) expect_passes(with(text));
}

const char* const shared_race = "race in shared memory";
const char* const global_race = "race in global memory";
const char* const clear_shared = "@first st.shared.v4.u32 [s], {0, 0, 0, 0}; bar.sync 0;";

TEST(PtxsimRaces, NeedABlockBarrierBetweenWarps) {
  const std::string start = clear_shared;
  for (const char* accesses : {"@first st.shared.u32 [s], 1; # @last ld.shared.u32 r, [s];",
                               "ld.shared.u32 r, [s]; # @last st.shared.u32 [s], 1;",
                               "@first st.shared.u32 [s], 1; # @last st.shared.u32 [s], 2;",
                               "cvta.shared.u64 d, s; @first st.u8 [d+3], 1; # @last ld.shared.u32 r, [s];",
                               "@first red.shared.add.u32 [s], 1; # @last ld.shared.u32 r, [s];"}) {
    expect_twins(shared_race, {start + accesses, 1, 64}, {"", "bar.warp.sync -1;", "membar.gl;"},
                 {"bar.sync 0;", "bar.red.and.pred p, 0, first;"});
  }
  expect_twins(global_race, {"@first st.u32 [g], 1; # @last ld.u32 r, [g];", 1, 64}, {""}, {"bar.sync 0;"});
}

TEST(PtxsimRaces, NeedAWarpBarrierBetweenLanes) {
  const std::string exchange = std::string(clear_shared) + "@first st.shared.u32 [s], 1; # @last ld.shared.u32 r, [s];";
  expect_twins(shared_race, {exchange, 1, 4},
               {"", "shfl.sync.idx.b32 r, t, 0, 31, -1;", "vote.sync.any.pred p, first, -1;",
                "setp.lt.u32 p, t, 2; selp.b32 x, 3, 12, p; bar.warp.sync x;"},
               {"bar.warp.sync -1;", "@first bar.warp.sync 9; @last bar.warp.sync 9;",
                "setp.lt.u32 p, t, 2; @p bar.warp.sync 3; @!first bar.warp.sync 14;"});
  expect_twins(global_race, {"st.u32 [g], #;", 1, 2}, {"t"}, {"7"});
}

TEST(PtxsimRaces, AreBetweenBytesThatOverlap) {
  expect_twins(global_race, {"@first ld.v4.u32 {r, r, r, r}, [g]; @last st.u8 [g+#], 1;", 2}, {"0", "15"}, {"16"});
  expect_twins(global_race, {"@first st.u16 [g+2], 1; @last st.u8 [g+#], 2;", 2}, {"2", "3"}, {"1", "4"});
}

TEST(PtxsimRaces, RememberAReaderInAnotherBlock) {
  expect_twins(global_race, {"# ld.u32 r, [g]; bar.sync 0; @last st.u32 [g], 1;", 3, 64}, {""}, {"@last"});
}

TEST(PtxsimRaces, SpareStrongAccessesOfEnoughScope) {
  expect_twins(global_race, {"atom.add.u32 r, [g], 1; #", 2, 2},
               {"ld.u32 r, [g];", "ld.global.nc.u32 r, [g];", "st.u32 [g], 99;", "atom.cta.add.u32 r, [g], 1;"},
               {"ld.volatile.u32 r, [g];", "st.relaxed.gpu.u32 [g], t;", "red.add.u32 [g], 1;"});
  expect_passes({{{"atom.cta.add.u32 r, [g], 1;", 1, 64}}});
}

// The first thread writes a word and raises a flag, and the last waits for the flag and reads the word.
std::string message_passing(const std::string& raise, const std::string& poll, const std::string& then) {
  return "@!first bra reader; st.u32 [g], 1;" + raise + " [g+4], 1; reader: @!last bra done; again:" + poll +
         " r, [g+4]; setp.eq.u32 p, r, 0; @p bra again;" + then + "ld.u32 r, [g];";
}

TEST(PtxsimRaces, NeedBothHalvesOfAReleaseAndAcquire) {
  const char* const store = "st.volatile.u32";
  const char* const load = "ld.volatile.u32";
  expect_twins(global_race, {message_passing("#", load, "membar.gl;"), 2},
               {store, "membar.cta; st.volatile.u32", "fence.acquire.gpu; st.volatile.u32", "membar.gl; st.u32",
                "membar.gl; st.u32 [g], 2; st.volatile.u32", "st.release.gpu.u32 [g+8], 1; st.volatile.u32"},
               {"membar.gl; st.volatile.u32", "fence.acq_rel.sys; red.add.u32", "st.release.gpu.u32"});
  expect_twins(global_race, {message_passing("st.release.gpu.u32", load, "#"), 2}, {"", "membar.cta;"},
               {"fence.sc.gpu;"});
  expect_twins(global_race, {message_passing("st.release.gpu.u32", "#", ""), 2}, {"ld.relaxed.gpu.u32"},
               {"ld.acquire.gpu.u32"});
  expect_passes({{{message_passing("membar.cta; st.volatile.u32", load, "membar.cta;"), 1, 64}}});
}

// Every thread writes a word, and the block that counts itself last reads the first block's and the fifth's.
TEST(PtxsimRaces, AreOrderedAlongAChainOfBarriersFencesAndAtomics) {
  const auto reduction = [](const std::string& before, const std::string& after) {
    return Kernel{"mad.wide.u32 d, i, 4, g; st.u32 [d+4], 1; setp.eq.u32 p, t, 0;" + before +
                      "@p atom.add.u32 r, [g], 1;" + after +
                      "@p st.shared.u32 [s], r; bar.sync 0; ld.shared.u32 r, [s]; setp.eq.u32 p, r, 5;"
                      "@p ld.u32 r, [g+8]; @p ld.u32 r, [g+40];",
                  6, 2};
  };
  expect_twins(global_race, reduction("#", "@p membar.gl;"), {"bar.sync 0;", "membar.gl;"},
               {"bar.sync 0; @p membar.gl;"});
  expect_twins(global_race, reduction("bar.sync 0; @p membar.gl;", "#"), {""}, {"@p membar.gl;"});
}

TEST(PtxsimRaces, AreBetweenStreamsAndNotWithinOne) {
  const Kernel write{"st.u32 [g], 1;"};
  const Kernel read{"ld.u32 r, [g];", 2, 33};
  const Kernel fill{};
  expect_passes({{read, write, read, fill, read}, {{"st.u32 [g+4], 1;"}}});
  expect_passes({{read}, {read}});
  for (const Streams& streams : {Streams{{write}, {read}}, Streams{{read}, {fill}}, Streams{{write}, {fill}}}) {
    expect_reports(global_race, streams);
  }
  // What one launch releases includes its stream's past, and what one acquires lasts for its stream's future.
  const Kernel wait{"again: ld.acquire.gpu.u32 r, [g+4]; setp.eq.u32 p, r, 0; @p bra again;"};
  expect_passes({{write, {"st.release.gpu.u32 [g+4], 1;"}}, {wait, read}});
  expect_reports(global_race, {{write, {"st.volatile.u32 [g+4], 1;"}}, {wait, read}});
}

TEST(PtxsimRaces, SpareWritesOfTheSameValue) {
  const Kernel write{"st.u32 [g], 1;"};
  const Kernel read{"ld.global.nc.u16 r, [g];"};
  const Kernel fill_table{"atom.cas.b32 r, [g], 0, 1;"};
  expect_passes({{write, read}, {write, read}, {write, read}});
  expect_passes({{fill_table, read}, {fill_table, read}, {fill_table, read}});
  expect_reports(global_race, {{write, {"st.u32 [g], 2;"}}, {write}});
  expect_reports(global_race, {{fill_table}, {fill_table}, {read}});
}

TEST(PtxsimRaces, NameBothAccessesAndTheAddress) {
  const std::string failure =
      run({{{"@first st.u32 [g+8], 1; bar.sync 0;\n @last ld.u16 r, [g+10];", 2, 40}}}, 0).failure;
  for (const char* part : {"ptxsim: race in global memory at 0x", " of 256)",
                           "st.u32 at line 6, in thread 0 of block 0 of kernel test on stream 0",
                           "ld.u16 at line 7, in thread 39 of block 1 of kernel test on stream 0"}) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, part, failure);
  }
}

TEST(PtxsimSharedMemory, MustBeWrittenByTheBlockThatReadsIt) {
  const char* const unwritten = "nothing wrote the shared memory";
  expect_twins(unwritten, {"st.shared.u16 [s], 0; #"},
               {"ld.shared.u32 r, [s];", "ld.volatile.shared.u8 r, [s+2];", "red.shared.add.u32 [s+4], 1;"},
               {"ld.shared.u8 r, [s+1];", "st.volatile.shared.u32 [s+4], 0; ld.shared.u32 r, [s+4];"});
  expect_twins(unwritten, {"# st.shared.u32 [s], 1; ld.shared.u32 r, [s];", 9}, {"@!last"}, {""});
}

const char* const wait_for_flag = "again: ld.volatile.u32 r, [g]; setp.eq.u32 p, r, 0; @p bra again;";
const char* const spinning = "deadlock: every resident block spins";

TEST(PtxsimDeadlock, IsAWaitForABlockThatIsNotResident) {
  const std::string body = std::string("@last st.volatile.u32 [g], 1;") + wait_for_flag;
  expect_passes({{{body, ptxsim::resident_blocks, 33}}});
  expect_reports(spinning, {{{body, ptxsim::resident_blocks + 1, 33}}}, 2);
}

TEST(PtxsimDeadlock, IsAWaitForALaterLaunchOfTheSameStream) {
  const Kernel raise{"st.volatile.u32 [g], 1;"};
  for (const char* wait : {wait_for_flag, "{ .param .u64 flag; st.param.u64 [flag], g; call wait, (flag); }",
                           "mov.u32 x, 0; again: add.u32 x, x, 1; nanosleep.u32 x; @first atom.or.b32 r, [g], 0;"
                           "setp.eq.or.u32 p, r, 0, !first; bar.red.and.pred p, 0, p; @p bra again;"}) {
    expect_passes({{{wait, 1, 33}}, {raise}});
    expect_reports(spinning, {{{wait, 1, 33}, raise}}, 2);
  }
}

// The lock's holder is further on in the code than the lanes of its warp that wait for it.
TEST(PtxsimDeadlock, IsALockThatIsNeverReleased) {
  const std::string locked =
      "again: atom.acquire.gpu.cas.b32 r, [g], 0, 1; setp.ne.u32 p, r, 0; @p bra again;"
      "ld.u32 r, [g+4]; add.u32 r, r, 1; st.u32 [g+4], r;";
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const Outcome outcome = run({{{locked + "st.release.gpu.u32 [g], 0; bar.warp.sync -1;", 5, 3}}}, seed);
    EXPECT_EQ(outcome.failure, "");
    EXPECT_EQ(outcome.memory[1], 15U);
  }
  expect_reports(spinning, {{{locked, 5, 3}}}, 2);
}

TEST(PtxsimDeadlock, IsNotALongLoopThatGetsSomewhere) {
  const std::string count = "add.u32 x, x, 1; setp.lt.u32 p, x, 200000; @p bra again;";
  expect_passes({{{"mov.u32 x, 0; again:" + count}}}, 1);
  expect_passes({{{"mov.u32 x, 0; again: atom.add.u32 r, [g], 1; ld.volatile.u32 r, [g];" + count}}}, 1);
  expect_reports("deadlock: a loop with no volatile", {{{"again: ld.u32 r, [g]; setp.eq.u32 p, r, 0; @p bra again;"}}},
                 1);
}

// Each of three threads adds one by a load and a store, which is no race if they are volatile, but can lose an update.
TEST(PtxsimSchedules, InterleaveWarpsBlocksAndStreamsByTheSeed) {
  const std::string add =
      "and.b32 x, t, 31; setp.ne.u32 p, x, 0; @p bra done;"
      "ld.volatile.u32 r, [g]; add.u32 r, r, 1; st.volatile.u32 [g], r;";
  for (const Streams& streams : {Streams{{{add, 1, 96}}}, Streams{{{add, 3}}}, Streams{{{add}}, {{add}}, {{add}}}}) {
    std::set<std::uint32_t> totals;
    for (unsigned seed = 0; seed < 200; ++seed) {
      const std::uint32_t total = run(streams, seed).memory[0];
      EXPECT_EQ(run(streams, seed).memory[0], total);
      totals.insert(total);
    }
    EXPECT_EQ(totals, (std::set<std::uint32_t>{1, 2, 3}));
  }
}

}  // namespace
