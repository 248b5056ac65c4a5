// The simulator on small pieces of PTX. Expected values follow from the PTX ISA's definition of each instruction.
#include "ptxsim/ptxsim.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>

namespace {

using ptxsim::ErrorModel;
using Words = std::vector<std::uint32_t>;

// Each thread runs `body` with its index in t, then stores r in out[t].
std::string kernel_around(const std::string& body) {
  return R"(
    .visible .entry test(.param .u64 out_param) {
      .reg .b64 out, slot, d; .reg .b32 t, r, a, b; .reg .b16 h, g; .reg .pred p, q;
      ld.param.u64 out, [out_param];
      mov.u32 t, %tid.x;
      mov.u32 r, 0;
      mad.wide.u32 slot, t, 4, out;
  )" + body +
         "\n st.global.u32 [slot], r; ret; }";
}

Words run(const std::string& ptx, unsigned threads = 1, ErrorModel model = ErrorModel::none,
          ptxsim::Counts* counts = nullptr) {
  Words out(threads);
  std::uint32_t* const pointer = out.data();
  const ptxsim::Counts executed =
      ptxsim::Module(ptx).run("test", {1,
                                       threads,
                                       0,
                                       model,
                                       {{static_cast<const void*>(&pointer), sizeof(void*)}},
                                       {{pointer, threads * sizeof(std::uint32_t)}}});
  if (counts != nullptr) *counts = executed;
  return out;
}

std::string failure(const std::string& ptx, unsigned threads = 1) {
  try {
    run(ptx, threads);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "no failure";
}

TEST(Ptxsim, CountsInstructionsInDoubleByWholeWarps) {
  ptxsim::Counts counts;
  run(kernel_around("cvt.rn.f64.u32 d, t; mov.f64 d, d; add.f64 d, d, d; cvt.rn.f32.f64 r, d; add.f32 r, r, r;"), 33,
      ErrorModel::none, &counts);
  EXPECT_EQ(counts.in_double, 3U * 64);
}

TEST(Ptxsim, CountsEachSideOfABranchThatDividesAWarp) {
  const auto issued = [](const std::string& body, unsigned threads) {
    ptxsim::Counts counts;
    run(kernel_around(body), threads, ErrorModel::none, &counts);
    return counts.issued;
  };
  const std::string branch = "setp.eq.u32 p, t, 0; @p bra A; add.u32 r, r, 1; bra B; A: add.u32 r, r, 2; B:";
  EXPECT_EQ(issued(branch, 1) - issued("", 1), 3U * 32);
  EXPECT_EQ(issued(branch, 2) - issued("", 2), 5U * 32);
}

TEST(Ptxsim, ComputesEachInstruction) {
  const std::pair<const char*, std::uint32_t> rows[] = {
      {"mul.hi.s32 r, -2, 0x40000001;", 0xffffffff},
      {"mul.hi.u64 d, -1, -1; cvt.u32.u64 r, d;", 0xfffffffe},
      {"div.s32 r, -7, 2;", 0xfffffffd},
      {"rem.s32 r, -7, 2;", 0xffffffff},
      {"shr.s32 r, -8, 40;", 0xffffffff},
      {"shr.u32 r, -8, 28;", 15},
      {"min.s32 a, -1, 1; min.u32 b, -1, 1; sub.s32 r, b, a;", 2},
      {"add.sat.s32 r, 0x7fffffff, 1;", 0x7fffffff},
      {"add.cc.u32 a, -1, 1; addc.u32 r, 5, 0;", 6},
      {"sub.cc.u32 a, 0, 1; subc.u32 r, 5, 0;", 4},
      {"prmt.b32 r, 0x33221100, 0x87665544, 0xf401;", 0xff440011},
      {"bfe.s32 r, 0x0f00, 8, 4;", 0xffffffff},
      {"bfi.b32 r, 0x12, -1, 8, 8;", 0xffff12ff},
      {"bmsk.clamp.b32 r, 4, 8;", 0xff0},
      {"bmsk.clamp.b32 r, 28, 300;", 0xf0000000},
      {"shf.l.wrap.b32 r, 0x80000000, 1, 1;", 3},
      {"bfind.shiftamt.u32 a, 0x100; clz.b32 b, 0x100; add.s32 r, a, b;", 46},
      {"lop3.b32 r, 0xf0, 0xcc, 0xaa, 0x96;", 0x96},
      {"add.rn.f32 r, 0f3F800000, 0f33800000;", 0x3f800000},
      {"add.rp.f32 r, 0f3F800000, 0f00000001;", 0x3f800001},
      {"add.rp.ftz.f32 r, 0f3F800000, 0f00000001;", 0x3f800000},
      {"fma.rn.f32 r, 0f3F800001, 0f3F800001, 0fBF800002;", 0x28800000},
      {"min.f32 r, 0f7FC00000, 0f3F800000;", 0x3f800000},
      {"min.NaN.f32 r, 0f7FC00000, 0f3F800000;", 0x7fffffff},
      {"max.f32 r, 0f80000000, 0f00000000;", 0},
      {"copysign.f32 r, 0f80000000, 0f3F800000;", 0xbf800000},
      {"mov.b32 a, 0x3c005d00; mov.b32 b, 0x40005802; mov.b32 r, 0x3c000001; fma.rn.f16x2 r, a, b, r;", 0x42007903},
      {"cvt.rn.f16x2.f32 r, 0f33000000, 0f33000001;", 0x00000001},
      {"cvt.rn.f16x2.f32 r, 65520.0, 520.25;", 0x7c006010},
      {"cvt.rz.f16.f32 h, 100000.0; cvt.rm.f16.f32 g, 0f80000001; mov.b32 r, {h, g};", 0x80017bff},
      {"cvt.rn.f16.f64 h, 0d3E60000000000001; cvt.f32.f16 r, h;", 0x33800000},
      {"cvt.rp.f32.u64 r, 0x8000000000000001;", 0x5f000001},
      {"cvt.rzi.s32.f32 r, 0fFF800000;", 0x80000000},
      {"cvt.rzi.u32.f32 r, -5.0;", 0},
      {"cvt.rni.s32.f32 r, -2.5;", 0xfffffffe},
      {"cvt.sat.s8.s32 r, -300;", 0xffffff80},
      {"cvt.pack.sat.s8.s32.b32 r, 300, -300, 0x1234;", 0x12347f80},
      {"cvt.pack.sat.u16.s32 r, 70000, -1;", 0xffff0000},
      {"setp.ltu.f32 p|q, 0f7FC00000, 0f00000000; selp.b32 r, 1, 0, p; @q add.s32 r, r, 2;", 1},
      {"setp.lt.s32 p, -1, 0; setp.lt.and.u32 q, 0, -1, !p; selp.b32 r, 1, 2, q;", 2},
      {"mov.b32 a, 0x7e003c00; set.eq.f16x2.f16x2 r, a, a;", 0x00003c00},
      {"mov.b32 r, 1; { .reg .b32 r; mov.b32 r, 2; }", 1},
  };
  for (const auto& [body, expected] : rows) EXPECT_EQ(run(kernel_around(body))[0], expected) << body;
}

TEST(Ptxsim, MovesApproximateResultsByTheErrorModel) {
  const std::string ptx = kernel_around("ex2.approx.f32 r, 1.0;");
  ptxsim::Counts counts;
  EXPECT_EQ(run(ptx, 1, ErrorModel::none, &counts)[0], 0x40000000U);
  EXPECT_EQ(counts.approximate, 1U);
  EXPECT_EQ(run(ptx, 1, ErrorModel::low)[0], 0x3ffffffeU);
  EXPECT_EQ(run(ptx, 1, ErrorModel::high)[0], 0x40000002U);
  EXPECT_EQ(run(kernel_around("lg2.approx.f32 r, 1.0;"), 1, ErrorModel::low)[0], 0xb4800000U);

  const Words scattered =
      run(kernel_around("cvt.rn.f32.u32 a, t; ex2.approx.f32 r, a; shl.b32 a, t, 23; sub.s32 r, r, a;"), 100,
          ErrorModel::scattered);
  EXPECT_EQ(*std::min_element(scattered.begin(), scattered.end()), 0x3f7ffffeU);
  EXPECT_EQ(*std::max_element(scattered.begin(), scattered.end()), 0x3f800002U);
}

TEST(Ptxsim, ShufflesAndVotesAfterThreadsDiverge) {
  // Thread t loops t + 1 times, leaving a = t + 1.
  const std::string diverge = "mov.u32 a, 0; again: add.s32 a, a, 1; setp.le.u32 p, a, t; @p bra again;";
  const std::pair<const char*, Words> rows[] = {
      {"shfl.sync.idx.b32 r, a, 2, 31, -1;", {3, 3, 3, 3}},
      {"shfl.sync.up.b32 r, a, 1, 0, -1;", {1, 1, 2, 3}},
      {"shfl.sync.down.b32 r|q, a, 1, 0x1e1f, -1; @!q mov.u32 r, 0;", {2, 0, 4, 0}},
      {"shfl.sync.bfly.b32 a, a, 3, 31, -1; mov.u32 r, a;", {4, 3, 2, 1}},
      {"setp.ne.u32 p, %laneid, 1; vote.sync.ballot.b32 r, p, -1;", {13, 13, 13, 13}},
      {"setp.eq.u32 p, t, 1; vote.sync.any.pred q, p, -1; vote.sync.all.pred p, p, -1; @q mov.u32 r, 1; @p mov.u32 r, "
       "2;",
       {1, 1, 1, 1}},
      {"nanosleep.u32 9; prefetch.global.L2 [t]; mov.u32 r, %lanemask_ge; not.b32 r, r;", {0, 1, 3, 7}},
      {"setp.ne.u32 p, t, 1; bar.red.and.pred q, 0, p; @q mov.u32 r, 1; setp.ne.u32 p, t, 9; bar.red.and.pred q, 0, p; "
       "@q add.s32 r, r, 2;",
       {2, 2, 2, 2}},
      {"redux.sync.add.s32 r, a, -1;", {10, 10, 10, 10}},
      {"setp.eq.u32 p, t, 0; @p bra late; meet: redux.sync.add.s32 r, a, -1; bra done; late: mov.u32 a, 11; bra meet; "
       "done:",
       {20, 20, 20, 20}},
      {"table: .branchtargets even, odd; and.b32 b, t, 1; brx.idx b, table; odd: mov.u32 r, a; even:", {0, 2, 0, 4}},
  };
  for (const auto& [body, expected] : rows) EXPECT_EQ(run(kernel_around(diverge + body), 4), expected) << body;
}

// The expected places come from CuTe's layouts of these instructions, which number a matrix column by column.
TEST(Ptxsim, MultipliesMatricesOfDoubles) {
  const std::string fragments = R"(
      .reg .f64 a0, a1, b0, c0, c1, c2, c3;
      cvt.rn.f64.u32 a0, t; add.f64 a1, a0, 32.0; mul.f64 b0, a0, a0;
      mul.f64 c0, a0, 3.0; add.f64 c1, c0, 100.0; add.f64 c2, c0, 200.0; add.f64 c3, c0, 300.0;)";
  const std::pair<unsigned, const char*> shapes[] = {
      {8, "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {c0, c1}, {a0}, {b0}, {c0, c1};"},
      {16, "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {c0, c1, c2, c3}, {a0, a1}, {b0}, {c0, c1, c2, c3};"}};
  for (const auto& [m, instruction] : shapes) {
    Words a(m * 4UL);
    Words b(32);
    for (unsigned t = 0; t < 32; ++t) {
      for (unsigned i = 0; i < m / 8; ++i) a[t % 4 * m + t / 4 + i * 8] = t + 32 * i;
      b[t % 4 * 8 + t / 4] = t * t;
    }
    for (unsigned i = 0; i < m / 4; ++i) {
      Words expected(32);
      for (unsigned t = 0; t < 32; ++t) {
        const unsigned place = t % 4 * 2 * m + t / 4 + i % 2 * m + i / 2 * 8;
        expected[t] = 3 * t + 100 * i;
        for (unsigned k = 0; k < 4; ++k) expected[t] += a[k * m + place % m] * b[k * 8 + place / m];
      }
      const std::string body = fragments + instruction + "cvt.rni.u32.f64 r, c" + std::to_string(i) + ";";
      EXPECT_EQ(run(kernel_around(body), 32), expected) << instruction << ", c" << i;
    }
    EXPECT_NE(failure(kernel_around(fragments + instruction), 31).find("never meet"), std::string::npos);
  }
}

TEST(Ptxsim, AddsHalvesAtomicallyAcrossWarps) {
  const std::string ptx = kernel_around(R"(
      .shared .align 4 .b8 total[4];
      st.shared.u32 [total], 0;
      bar.sync 0;
      mov.b32 a, 0x3c003c00; red.shared.add.noftz.f16x2 [total], a;
      mov.b16 h, 0x3c00; cvta.shared.u64 d, total; atom.add.noftz.f16 g, [d+2], h;
      bar.sync 0;
      ld.shared.u32 r, [total];)");
  EXPECT_EQ(run(ptx, 64), Words(64, 0x58005400));
}

TEST(Ptxsim, PassesStructsToKernelsAndCalls) {
  const ptxsim::Module module(R"(
    .global .align 4 .b8 table[8] = {1, 0, 0, 0, 0, 1};
    .func (.param .b32 result) add_entry(.param .b32 x) {
      .reg .b32 %r<2>;
      ld.param.b32 %r0, [x]; ld.global.nc.u32 %r1, [table+4]; add.s32 %r0, %r0, %r1; st.param.b32 [result], %r0; ret;
    }
    .entry test(.param .align 8 .b8 job[16]) {
      .reg .b64 out; .reg .b32 r;
      ld.param.s16 r, [job]; ld.param.u64 out, [job+8];
      { .param .b32 x; .param .b32 y; st.param.b32 [x], r; call.uni (y), add_entry, (x); ld.param.b32 r, [y]; }
      st.u32 [out], r;
    })");
  int out = 0;
  const struct {
    std::int16_t value;
    int* out;
  } job{-6, &out};
  module.run("test", {1, 1, 0, ErrorModel::none, {{&job, sizeof job}}, {{&out, sizeof out}}});
  EXPECT_EQ(out, 250);
  const std::vector<std::string> opcodes = module.opcodes("test");
  EXPECT_EQ(std::count(opcodes.begin(), opcodes.end(), "add.s32"), 1);
  EXPECT_THROW(module.run("test", {1, 1, 0, ErrorModel::none, {{&out, sizeof out}}, {}}), std::runtime_error);
}

TEST(Ptxsim, NamesEachFault) {
  const std::pair<const char*, const char*> rows[] = {
      {"ld.global.u32 r, [out+2];", "misaligned address in ld.global.u32"},
      {"ld.global.u32 r, [slot+4];", "address out of bounds in ld.global.u32"},
      {"st.global.u8 [out+-1], r;", "address out of bounds in st.global.u8"},
      {"add.bf16 h, h, h;", "unsupported instruction add.bf16"},
      {"mov.u32 r, %clock;", "unsupported instruction mov.u32 with operand %clock"},
      {"add.s32 r, r;", "wrong number of operands for add.s32"},
      {"bra nowhere;", "no label named nowhere"},
      {"{", "unexpected end of PTX"},
      {"setp.eq.u32 p, t, 0; @p bra skip; redux.sync.add.s32 r, t, 3; skip: bar.sync 0;",
       "the threads named by redux.sync.add.s32 never meet"},
  };
  for (const auto& [body, message] : rows)
    EXPECT_EQ(failure(kernel_around(body), 2), std::string("ptxsim: ") + message);
}

}  // namespace
