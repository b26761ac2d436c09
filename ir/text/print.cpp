#include <utility>

#include "passproof/ir/text.h"
#include "passproof/ir/text/names.h"
#include "passproof/ir/text/spelling.h"
#include "passproof/ir/watch.h"

namespace passproof::ir {
namespace {

/// Makes no assumption about operand counts or types, because messages about malformed modules
/// go through it.
class Printer {
public:
  explicit Printer(const Module& module) : names_(module) {}

  std::string take() { return std::exchange(out_, {}); }

  void module(const Module& module) {
    write(kTextMagic, " ", std::to_string(kTextVersion), "\n");
    bool wasOneLine = false;
    for (const Inst* inst : module.root()->children()) {
      if (inst->is(Op::Key)) continue;
      const bool isOneLine = !hasBraces(*inst);
      if (!isOneLine || !wasOneLine) write("\n");
      wasOneLine = isOneLine;
      whole(*inst, 0);
    }
  }

  /// An instruction and its children, on lines of their own.
  void whole(const Inst& inst, unsigned depth) {
    Watch::count();
    if (inst.is(Op::Block)) return block(inst, depth);
    indent(depth);
    head(inst);
    if (hasBraces(inst)) {
      write(" {\n");
      for (const Inst* child : inst.body()) whole(*child, depth + (child->is(Op::Block) ? 0 : 1));
      if (inst.is(Op::Generic)) {
        indent(depth + 1);
        write("yield ");
        list(inst, 0);
        write("\n");
      }
      indent(depth);
      write("}");
    }
    write("\n");
  }

  /// An instruction's first line.
  void head(const Inst& inst) {
    if (inst.has(Hoistable) || inst.is(Op::Key)) return value(&inst);
    if (inst.has(IsDecoration)) return decoration(inst);
    switch (inst.op()) {
    case Op::Module: return write("module");
    case Op::Param: return typedName(inst);
    case Op::Block: write(names_.of(inst)); return params(inst, false);
    case Op::Field:
    case Op::Requirement:
    case Op::Entry: return member(inst);
    default: break;
    }
    if (info(inst.op()).typing == Typing::Definition) {
      definition(inst);
    } else {
      operation(inst);
    }
    for (const Inst* attached : inst.decorations()) {
      write(attached->previous() == nullptr ? " [" : ", ");
      decoration(*attached);
      if (attached->next() == nullptr) write("]");
    }
  }

  void value(const Inst* inst) {
    if (inst == nullptr) return write("<missing>");
    if (!inst->has(Hoistable)) return write(names_.of(*inst));
    switch (inst->op()) {
    case Op::Const: return write(text::spellLiteral(*inst));
    case Op::String: return write(text::spellString(inst->name()));
    case Op::IntType:
    case Op::FloatType: return write(text::spellScalarType(inst->module().byId(inst->id())));
    case Op::FuncType:
      write("func(");
      list(*inst, 1);
      write(") -> ");
      return operand(*inst, 0);
    default: return application(*inst);
    }
  }

private:
  static bool hasBraces(const Inst& inst) {
    return inst.is(Op::Struct) || inst.is(Op::Table) || (inst.has(IsScope) && !inst.is(Op::Module));
  }

  template <typename... Parts> void write(const Parts&... parts) { ((out_ += parts), ...); }
  void indent(unsigned depth) { out_.append(std::size_t{2} * depth, ' '); }

  void operand(const Inst& inst, std::size_t index) {
    value(index < inst.operandCount() ? inst.operand(index) : nullptr);
  }

  void list(const Inst& inst, std::size_t first) {
    for (std::size_t index = first; index < inst.operandCount(); ++index) {
      if (index != first) write(", ");
      value(inst.operand(index));
    }
  }

  void listInParentheses(const Inst& inst, std::size_t first) {
    if (inst.operandCount() <= first) return;
    write("(");
    list(inst, first);
    write(")");
  }

  void application(const Inst& inst) {
    write(info(inst.op()).text);
    if (inst.has(IsConstant)) {
      write("<");
      value(inst.storedType());
      write(">");
    }
    if (!inst.has(IsType)) return listInParentheses(inst, 0);
    if (inst.operandCount() == 0) return;
    write("<");
    list(inst, 0);
    if (inst.is(Op::PtrType) && inst.bits() != 0) write(", ", text::kSpaceNames.at(inst.bits()));
    write(">");
  }

  void decoration(const Inst& inst) {
    write(info(inst.op()).text);
    listInParentheses(inst, 0);
  }

  void typedName(const Inst& inst) {
    write(names_.of(inst), ": ");
    value(inst.storedType());
  }

  void params(const Inst& parent, bool always) {
    if (!always && parent.params().empty()) return;
    write("(");
    for (const Inst* param : parent.params()) {
      if (param->previous() != nullptr) write(", ");
      if (parent.is(Op::Interface)) {
        value(param);
      } else {
        typedName(*param);
      }
    }
    write(")");
  }

  void member(const Inst& inst) {
    operand(inst, 0);
    write(inst.is(Op::Entry) ? " = " : ": ");
    operand(inst, 1);
    if (inst.operandCount() > 2) write(" layout");
    listInParentheses(inst, 2);
  }

  void definition(const Inst& inst) {
    write(info(inst.op()).text, " ");
    if (inst.has(IsScope) || inst.is(Op::Struct)) {
      write(names_.of(inst));
      params(inst, inst.has(IsScope));
    } else {
      typedName(inst);
      if (inst.operandCount() != 0) write(" = ");
      list(inst, 0);
    }
    if (!inst.is(Op::Func)) return;
    write(" -> ");
    const Inst* type = inst.storedType();
    value(type != nullptr && type->operandCount() != 0 ? type->operand(0) : nullptr);
  }

  void block(const Inst& inst, unsigned depth) {
    if (inst.previous() != nullptr) {
      indent(depth);
      head(inst);
      write(":\n");
    }
    for (const Inst* child : inst.body()) whole(*child, depth + 1);
  }

  void operation(const Inst& inst) {
    const Inst* type = inst.storedType();
    if (type != nullptr &&
        (!inst.is(Op::Call) || !type->is(Op::VoidType) || !inst.uses().empty())) {
      typedName(inst);
      write(" = ");
    }
    write(info(inst.op()).text);
    for (unsigned bit = 0; bit < text::kFlagNames.size(); ++bit) {
      if (inst.has(static_cast<Flag>(1U << bit))) write(" ", text::kFlagNames.at(bit));
    }
    if (inst.operandCount() == 0) return;
    write(" ");
    if (inst.has(Terminator) && !inst.is(Op::Return)) return branchOperands(inst);
    list(inst, 0);
  }

  void labelled(std::string_view label, const Inst& inst, std::size_t index) {
    write(", ", label);
    operand(inst, index);
  }

  void branchOperands(const Inst& inst) {
    operand(inst, 0);
    if (inst.is(Op::If)) {
      labelled("", inst, 1);
      labelled("", inst, 2);
      labelled("merge ", inst, 3);
    } else if (inst.is(Op::Loop)) {
      listInParentheses(inst, 3);
      labelled("merge ", inst, 1);
      labelled("continue ", inst, 2);
    } else if (inst.is(Op::Switch)) {
      labelled("merge ", inst, 1);
      labelled("default ", inst, 2);
      for (std::size_t index = 3; index < inst.operandCount(); index += 2) {
        labelled("", inst, index);
        write(" ");
        operand(inst, index + 1);
      }
    } else {
      listInParentheses(inst, 1);
    }
  }

  text::Names names_;
  std::string out_;
};

} // namespace

std::string print(const Module& module) {
  Printer printer(module);
  printer.module(module);
  return printer.take();
}

std::string print(const Inst& inst) {
  if (inst.is(Op::Module)) return print(inst.module());
  Printer printer(inst.module());
  printer.whole(inst, 0);
  std::string text = printer.take();
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

std::string printOperand(const Inst& value) {
  Printer printer(value.module());
  printer.value(&value);
  return printer.take();
}

std::string describe(const Inst& inst) {
  constexpr std::size_t kLongest = 200;
  Printer printer(inst.module());
  printer.head(inst);
  std::string text = printer.take();
  if (text.size() > kLongest) text.replace(kLongest, std::string::npos, "...");
  text = '`' + text + '`';

  const Inst* top = &inst;
  while (top->parent() != nullptr && top->parent()->parent() != nullptr) top = top->parent();
  if (top == &inst) return text;
  printer.value(top);
  return text + " in " + printer.take();
}

} // namespace passproof::ir
