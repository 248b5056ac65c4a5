// Reads PTX text into a Program. An instruction that is not understood fails when it runs, not here.
#include <cstdlib>
#include <optional>
#include <unordered_map>
#include <unordered_set>

#include "opcode.hpp"
#include "tokens.hpp"
#include "values.hpp"

namespace ptxsim {
namespace {

bool at_number(const Tokens& tokens) {
  return tokens.peek() == "-" || std::isdigit(static_cast<unsigned char>(tokens.peek()[0])) != 0;
}

u64 read_number(Tokens& tokens, Type type = {}) {
  if (!at_number(tokens)) fail("expected a number, found " + std::string(tokens.peek()));
  const bool minus = tokens.take("-");
  const std::string word(tokens.next());
  const int radix_letter = word.size() > 2 && word[0] == '0' ? std::tolower(word[1]) : 0;
  if (radix_letter == 'f' || radix_letter == 'd' || word.find('.') != std::string::npos) {
    const u64 bits = radix_letter == 'f' || radix_letter == 'd' ? std::strtoull(&word[2], nullptr, 16) : 0;
    if (radix_letter == 'f') return minus ? bits ^ F32::sign : bits;
    const double size = radix_letter == 'd' ? F64::decode(bits) : std::strtod(word.c_str(), nullptr);
    const double value = minus ? -size : size;
    return type.bits == 32 ? F32::encode(value) : bit_cast<u64>(value);
  }
  const u64 value = std::strtoull(word.c_str(), nullptr, 0);
  return minus ? -value : value;
}

struct Variable {
  std::string name;
  Type type;
  u64 alignment = 1;
  u64 size = 0;  // 0 for name[]
};

Variable read_variable(Tokens& tokens) {
  Variable variable;
  while (tokens.peek()[0] == '.') {
    const std::string_view word = tokens.next();
    if (word == ".align") variable.alignment = std::max<u64>(read_number(tokens), 1);
    if (const Type type = type_named(word.substr(1)); type.kind != Type::none) variable.type = type;
  }
  variable.name = tokens.next();
  variable.size = variable.type.bits / 8;
  variable.alignment = std::max(variable.alignment, variable.size);
  if (tokens.take("[")) {
    variable.size *= tokens.peek() == "]" ? 0 : read_number(tokens);
    tokens.expect("]");
  }
  return variable;
}

Extent reserve(u64& used, const Variable& variable) {
  const u64 start = (used + variable.alignment - 1) / variable.alignment * variable.alignment;
  used = start + variable.size;
  return {start, variable.size};
}

// A module while it is being read.
struct ModuleState {
  Tokens tokens;
  Program program;
  std::unordered_map<std::string, u64> addresses;
  std::unordered_map<std::string, Instruction> decoded_opcodes;
  u32 instruction_count = 0;
};

void read_shared_variable(ModuleState& module) {
  const Variable variable = read_variable(module.tokens);
  const Extent extent = variable.size == 0 ? Extent{} : reserve(module.program.shared_size, variable);
  module.program.shared_variables.push_back(extent);
  module.addresses[variable.name] = extent.start;
}

void read_global_variable(ModuleState& module) {
  Tokens& tokens = module.tokens;
  const Variable variable = read_variable(tokens);
  const u64 address = module.program.storage.emplace_back(variable.size).address();
  module.program.global_variables.push_back({address, variable.size});
  module.addresses[variable.name] = address;
  const u64 width = variable.type.bits / 8;
  for (u64 offset = 0; !tokens.take(";");) {
    if (tokens.take("=") || tokens.take("{") || tokens.take("}") || tokens.take(",")) continue;
    if (offset + width > variable.size) fail("too many initializers for " + variable.name);
    const u64 value = read_number(tokens, variable.type);
    std::memcpy(host_pointer(address + offset), &value, width);
    offset += width;
  }
}

class FunctionReader {
 public:
  explicit FunctionReader(ModuleState& module) : module_(module), tokens_(module.tokens) {}

  void read() {
    scopes_.emplace_back();
    declare_special_registers();
    function_.results = read_parameters();
    const std::string name(tokens_.next());
    function_.parameters = read_parameters();
    while (!tokens_.take("{")) {
      if (tokens_.next() == ";") return;  // a prototype
    }
    while (!scopes_.empty()) read_statement();
    // Every call of the function fills these registers, and some take a division for each lane.
    auto& specials = function_.specials;
    const auto is_unused = [&](const auto& special) { return used_registers_.count(special.first) == 0; };
    specials.erase(std::remove_if(specials.begin(), specials.end(), is_unused), specials.end());
    module_.program.functions[name] = std::move(function_);
  }

 private:
  struct Jump {
    std::size_t instruction;
    std::size_t index;
    std::string_view label;
  };
  struct Scope {
    std::unordered_map<std::string, u32> registers;
    std::unordered_map<std::string_view, std::size_t> labels;
    std::vector<Jump> unresolved;
  };

  u32 declare(const std::string& name) { return scopes_.back().registers[name] = function_.register_count++; }

  u32 constant(u64 value) {
    const auto [entry, added] = constants_.emplace(value, function_.register_count);
    if (added) function_.constants.emplace_back(function_.register_count++, value);
    return entry->second;
  }

  void declare_special_registers() {
    declare("_");
    function_.specials = {{declare("%tid.x"), Special::x},
                          {declare("%ntid.x"), Special::width},
                          {declare("%tid.y"), Special::y},
                          {declare("%ntid.y"), Special::height},
                          {declare("%tid.z"), Special::z},
                          {declare("%ntid.z"), Special::depth},
                          {declare("%ctaid.x"), Special::block},
                          {declare("%nctaid.x"), Special::blocks},
                          {declare("%laneid"), Special::lane},
                          {declare("%lanemask_lt"), Special::lanes_below},
                          {declare("%lanemask_ge"), Special::lanes_from},
                          {declare("%gridid"), Special::grid}};
    auto& registers = scopes_.back().registers;
    for (const char* name : {"%ctaid.y", "%ctaid.z"}) registers[name] = constant(0);
    for (const char* name : {"%nctaid.y", "%nctaid.z"}) registers[name] = constant(1);
    registers["WARP_SZ"] = constant(32);
  }

  std::optional<u32> find_register(const std::string& name) {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (const auto found = scope->registers.find(name); found != scope->registers.end()) {
        return *used_registers_.insert(found->second).first;
      }
    }
    const auto variable = module_.addresses.find(name);
    if (variable == module_.addresses.end()) return std::nullopt;
    return constant(variable->second);
  }

  Extent read_frame_variable() {
    const Variable variable = read_variable(tokens_);
    const Extent extent = reserve(function_.frame_size, variable);
    function_.frame_offsets.emplace_back(declare(variable.name), extent.start);
    return extent;
  }

  std::vector<Extent> read_parameters() {
    std::vector<Extent> parameters;
    if (!tokens_.take("(")) return parameters;
    while (!tokens_.take(")")) {
      if (!tokens_.take(",")) parameters.push_back(read_frame_variable());
    }
    return parameters;
  }

  void read_registers() {
    while (!tokens_.take(";")) {
      const std::string name(tokens_.next());
      if (name[0] == '.' || name == ",") continue;
      if (tokens_.take("<")) {
        for (u64 i = 0, count = read_number(tokens_); i < count; ++i) declare(name + std::to_string(i));
        tokens_.expect(">");
      } else {
        declare(name);
      }
    }
  }

  void close_scope() {
    const Scope scope = std::move(scopes_.back());
    scopes_.pop_back();
    for (const Jump& jump : scope.unresolved) {
      if (const auto label = scope.labels.find(jump.label); label != scope.labels.end()) {
        function_.code[jump.instruction].jumps[jump.index] = label->second;
      } else if (scopes_.empty()) {
        fail("no label named " + std::string(jump.label));
      } else {
        scopes_.back().unresolved.push_back(jump);
      }
    }
  }

  void read_label(std::string_view label) {
    scopes_.back().labels[label] = function_.code.size();
    if (!tokens_.take(".branchtargets")) return;
    while (!tokens_.take(";")) {
      if (!tokens_.take(",")) jump_tables_[label].push_back(tokens_.next());
    }
  }

  void read_statement() {
    if (tokens_.take(";")) return;
    if (tokens_.take("}")) return close_scope();
    if (tokens_.take(".shared")) return read_shared_variable(module_);
    if (tokens_.peek().substr(0, 4) == ".reg") return read_registers();
    if (tokens_.take("{")) {
      scopes_.emplace_back();
    } else if (tokens_.take(".local") || tokens_.take(".param")) {
      read_frame_variable();
    } else if (tokens_.peek()[0] == '.') {
      tokens_.skip_past(";");
    } else if (const std::string_view word = tokens_.next(); tokens_.take(":")) {
      read_label(word);
    } else {
      read_instruction(word);
    }
  }

  u32 read_scalar(Instruction& in, Type type) {
    if (at_number(tokens_)) return constant(read_number(tokens_, type));
    const std::string name(tokens_.next());
    if (const std::optional<u32> found = find_register(name)) return *found;
    in.op = Op::unknown;
    in.opcode += " with operand " + name;
    return 0;
  }

  Operand read_operand(Instruction& in) {
    const Type type = in.source.kind != Type::none ? in.source : in.type;
    Operand operand;
    if (tokens_.take("{") || tokens_.take("(")) {
      while (!tokens_.take("}") && !tokens_.take(")")) {
        if (!tokens_.take(",")) operand.items.push_back(read_scalar(in, type));
      }
      if (!operand.items.empty()) operand.reg = operand.items[0];
      return operand;
    }
    const bool address = tokens_.take("[");
    operand.negated = tokens_.take("!");
    operand.reg = read_scalar(in, type);
    if (tokens_.take("+")) operand.offset = read_number(tokens_);
    if (tokens_.take("|")) operand.items = {operand.reg, read_scalar(in, type)};
    if (address) tokens_.expect("]");
    return operand;
  }

  void add_jump(Instruction& in, std::string_view label) {
    scopes_.back().unresolved.push_back({function_.code.size(), in.jumps.size(), label});
    in.jumps.push_back(0);
  }

  void read_instruction(std::string_view first_word) {
    const bool guarded = first_word == "@";
    const bool guard_negated = guarded && tokens_.take("!");
    const std::optional<u32> guard = guarded ? find_register(std::string(tokens_.next())) : 0;
    if (!guard) fail("undeclared predicate before " + std::string(tokens_.peek()));
    std::string opcode(guarded ? tokens_.next() : first_word);
    while (tokens_.peek()[0] == '.') opcode += tokens_.next();

    const auto [decoded, added] = module_.decoded_opcodes.try_emplace(opcode);
    if (added) decoded->second = decode_opcode(opcode);
    Instruction in = decoded->second;
    in.line = tokens_.line();
    in.number = module_.instruction_count++;
    in.guarded = guarded;
    in.guard.reg = *guard;
    in.guard.negated = guard_negated;
    while (in.op != Op::unknown && tokens_.peek() != ";") {
      if (tokens_.take(",")) continue;
      if (in.op == Op::bra) {
        add_jump(in, tokens_.next());
      } else if (in.op == Op::brx && !in.operands.empty()) {
        for (const std::string_view label : jump_tables_[tokens_.next()]) add_jump(in, label);
      } else if (in.op == Op::call && tokens_.peek() != "(") {
        in.callee = tokens_.next();
        in.operands.resize(1);  // the results come first, even when there are none
      } else {
        in.operands.push_back(read_operand(in));
      }
    }
    if (in.op == Op::call) in.operands.resize(2);
    tokens_.skip_past(";");
    function_.code.push_back(std::move(in));
  }

  ModuleState& module_;
  Tokens& tokens_;
  Function function_;
  std::vector<Scope> scopes_;
  std::unordered_set<u32> used_registers_;
  std::unordered_map<u64, u32> constants_;
  std::unordered_map<std::string_view, std::vector<std::string_view>> jump_tables_;
};

}  // namespace

Program parse(std::string_view ptx) {
  ModuleState module{Tokens(ptx), {}, {}, {}};
  while (!module.tokens.at_end()) {
    const std::string_view word = module.tokens.next();
    if (word == ".entry" || word == ".func") FunctionReader(module).read();
    if (word == ".global" || word == ".const") read_global_variable(module);
    if (word == ".shared") read_shared_variable(module);
  }
  return std::move(module.program);
}

}  // namespace ptxsim
