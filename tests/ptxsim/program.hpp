// A PTX module after parsing.
#pragma once
#include <bitset>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ptxsim {

using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;

constexpr unsigned warp_size = 32;
using LaneMask = u32;

inline unsigned first_lane(LaneMask lanes) { return static_cast<unsigned>(__builtin_ctz(lanes)); }

template <class Visit>
void for_each_lane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(first_lane(lanes));
}

[[noreturn]] inline void fail(const std::string& why) { throw std::runtime_error("ptxsim: " + why); }

// clang-format off
// A trailing underscore keeps a name clear of a C++ keyword.
#define PTXSIM_OPS(X) \
  X(mov) X(ld) X(st) X(cvta) X(cvt) X(atom) X(red) X(add) X(addc) X(sub) X(subc) X(mul) X(mad) X(madc) X(fma) X(div) \
  X(rem) X(neg) X(abs) X(min) X(max) X(and_) X(or_) X(xor_) X(not_) X(lop3) X(shl) X(shr) X(shf) X(prmt) X(bfe) X(bfi) \
  X(bfind) X(clz) X(popc) X(brev) X(setp) X(set) X(selp) X(testp) X(copysign) X(rcp) X(sqrt) X(rsqrt) X(ex2) X(lg2) \
  X(sin) X(cos) X(tanh) X(bra) X(brx) X(call) X(ret) X(exit) X(trap) X(bar) X(barrier) X(membar) X(fence) X(shfl) \
  X(vote) X(redux) X(activemask) X(bmsk) X(nanosleep) X(prefetch) X(mma)
#define PTXSIM_MODIFIERS(X) \
  X(rn) X(rz) X(rm) X(rp) X(rni) X(rzi) X(rmi) X(rpi) X(ftz) X(sat) X(satfinite) X(relu) X(approx) X(full) X(lo) X(hi) \
  X(wide) X(cc) X(NaN) X(shared) X(to) X(l) X(clamp) X(shiftamt) X(pack) X(eq) X(ne) X(lt) X(le) X(gt) X(ge) X(ls) \
  X(hs) X(equ) X(neu) X(ltu) X(leu) X(gtu) X(geu) X(num) X(nan) X(and_) X(or_) X(xor_) X(finite) X(infinite) \
  X(number) X(notanumber) X(add) X(min) X(max) X(inc) X(dec) X(cas) X(exch) X(warp) X(idx) X(up) X(down) X(bfly) \
  X(all) X(any) X(uni) X(ballot) X(red) X(row) X(col) X(m8n8k4) X(m16n8k4) X(const_) X(volatile_) \
  X(relaxed) X(acquire) X(release) X(acq_rel) X(cta)
// clang-format on

#define PTXSIM_ENUMERATOR(name) name,
enum class Op { PTXSIM_OPS(PTXSIM_ENUMERATOR) unknown };
enum class Mod { PTXSIM_MODIFIERS(PTXSIM_ENUMERATOR) unknown };
#undef PTXSIM_ENUMERATOR

struct Type {
  enum Kind { none, untyped, unsigned_integer, signed_integer, floating, half_pair, predicate };
  Kind kind = none;
  unsigned bits = 0;

  bool is_float() const { return kind == floating || kind == half_pair; }
};

// Constants and addresses get registers too, filled before a function starts, so that all operands read alike.
struct Operand {
  u32 reg = 0;
  u64 offset = 0;          // of [reg+offset]
  bool negated = false;    // of !p
  std::vector<u32> items;  // of {a, b}, (a, b) or a|b, whose first is also `reg`
};

struct Instruction {
  Op op = Op::unknown;
  std::bitset<static_cast<std::size_t>(Mod::unknown)> modifiers;
  Type type;
  Type source;  // the second type of cvt and set
  bool guarded = false;
  Operand guard;
  std::vector<Operand> operands;
  std::vector<std::size_t> jumps;  // where bra and brx go
  std::string callee;
  std::string opcode;
  u32 line = 0;
  u32 number = 0;  // among all those of the module

  bool has(Mod modifier) const { return modifiers[static_cast<std::size_t>(modifier)]; }
  template <class... Mods>
  bool has_any(Mods... mods) const {
    return (has(mods) || ...);
  }
};

[[noreturn]] inline void unsupported(const Instruction& in) { fail("unsupported instruction " + in.opcode); }

struct Extent {
  u64 start = 0;
  u64 size = 0;
};

enum class Special { x, y, z, width, height, depth, lane, block, blocks, lanes_below, lanes_from, grid };

struct Function {
  std::vector<Instruction> code;
  u32 register_count = 0;
  std::vector<std::pair<u32, u64>> constants;
  std::vector<std::pair<u32, u64>> frame_offsets;
  std::vector<std::pair<u32, Special>> specials;
  // Parameters, results and local variables lie in a frame, of which each thread has its own.
  std::vector<Extent> parameters;
  std::vector<Extent> results;
  u64 frame_size = 0;
};

// Zeroed storage with the strictest alignment that an access can need.
class Storage {
 public:
  explicit Storage(u64 bytes) : chunks_(bytes / sizeof(Chunk) + 1) {}
  u64 address() const { return reinterpret_cast<u64>(chunks_.data()); }

 private:
  struct alignas(32) Chunk {
    unsigned char bytes[32];
  };
  std::vector<Chunk> chunks_;
};

// Dynamic shared memory starts at offset 0, and the static variables follow its limit.
constexpr u64 max_dynamic_shared_bytes = u64{48} << 10;

struct Program {
  std::map<std::string, Function> functions;
  std::vector<Storage> storage;
  std::vector<Extent> global_variables;  // addresses in `storage`
  std::vector<Extent> shared_variables;  // offsets in a block's shared memory
  u64 shared_size = max_dynamic_shared_bytes;

  const Function& function(const std::string& name) const {
    const auto found = functions.find(name);
    if (found == functions.end()) fail("no function named " + name);
    return found->second;
  }
};

Program parse(std::string_view ptx);

}  // namespace ptxsim
