#include "passproof/ir/slang/in/flow.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "passproof/ir/constants.h"
#include "passproof/ir/limits.h"
#include "passproof/ir/slang/in/body.h"
#include "passproof/ir/slang/in/intrinsics.h"
#include "passproof/ir/types.h"

namespace passproof::ir::slang::in {
namespace {

const Node& lastOf(const Node& block) {
  if (!block.is("block") || block.children.empty()) refuse(block, "a block with no terminator");
  return *block.children.back();
}

std::vector<const Node*> targetsOf(const Node& terminator) {
  if (terminator.is("unconditionalBranch") || terminator.is("loop")) return {&terminator[0]};
  if (terminator.is("ifElse")) return {&terminator[1], &terminator[2]};
  if (!terminator.is("switch")) return {};
  std::vector<const Node*> targets{&terminator[2]};
  for (std::size_t index = 4; index < terminator.size(); index += 2) {
    targets.push_back(&terminator[index]);
  }
  return targets;
}

/// The handles that meet where several edges do.
struct Meeting {
  std::optional<const Term*> handles;

  void add(const Term* more) {
    if (!handles || (*handles != nullptr && (*handles)->is("undefined"))) {
      handles = more;
    } else if (*handles != more && (more == nullptr || !more->is("undefined"))) {
      handles = nullptr;
    }
  }
};

class FlowImporter {
public:
  /// `scope` is that of a function, an initialiser, or one run of an `Expand`.
  FlowImporter(Body& body, const Term* scope, const Instance& instance)
      : context_(body.context()), code_(*scope->node), scope_(scope), instance_(instance),
        body_(body), builder_(body.values().builder()), blocks_(code_.children.size()) {}

  /// Starts where the body's builder is, and leaves it after the `yield`, if there is one.
  const Term* run() {
    const Budget::Step step(context_.budget);
    context_.budget.spend(blocks_.size());
    if (blocks_.empty()) refuse(code_, std::string(code_.op) + " with no body");
    blocks_.front().entry = builder_.place().parent;
    blocks_.front().isReached = true;
    std::size_t position = 0;
    for (const Node* block : order()) {
      stateOf(*block).position = position++;
      if (stateOf(*block).isReached) importBlock(*block);
    }
    if (code_.is("Expand")) builder_.moveTo(atEnd(yielding_ != nullptr ? yielding_ : newBlock()));
    return returned_.handles.value_or(nullptr);
  }

private:
  struct BlockState {
    Inst* entry = nullptr;
    /// For a loop's header: the continue block that was made for it, if Slang's would not do.
    Inst* latch = nullptr;
    /// For the header of a loop with `MaxIters` that is to be differentiated: how often it may yet
    /// be entered.
    Inst* roundsLeft = nullptr;
    const Node* dominator = nullptr;
    std::vector<Value> parameters;
    std::vector<Meeting> meetings;
    /// The arguments of the only edge that leads here, if there is just one.
    std::optional<std::vector<Inst*>> onlyArguments;
    std::size_t position = 0;
    bool isSeen = false;
    bool isReached = false;
    bool isStarted = false;
    /// It is some construct's merge block, continue block or header.
    bool hasRole = false;
  };

  BlockState& stateOf(const Node& block) {
    if (block.parent != &code_ || !block.is("block")) refuse(block, "a branch to what is no block");
    return blocks_[block.index];
  }

  /// Reverse postorder, so that a block comes after all that leads to it but by a back edge.
  std::vector<const Node*> order() {
    std::vector<const Node*> finished;
    std::vector<std::pair<const Node*, std::vector<const Node*>>> stack;
    const auto visit = [&](const Node& block) {
      if (std::exchange(stateOf(block).isSeen, true)) return;
      stack.emplace_back(&block, targetsOf(lastOf(block)));
      context_.budget.spend(1 + stack.back().second.size());
    };
    visit(*code_.children.front());
    while (!stack.empty()) {
      std::vector<const Node*>& pending = stack.back().second;
      if (pending.empty()) {
        finished.push_back(stack.back().first);
        stack.pop_back();
      } else {
        const Node* next = pending.back();
        pending.pop_back();
        visit(*next);
      }
    }
    std::ranges::reverse(finished);
    return finished;
  }

  Inst* newBlock() { return makeBlock(atEnd(instance_.func)); }

  Inst* entryOf(const Node& block) {
    BlockState& state = stateOf(block);
    if (state.entry != nullptr) return state.entry;
    state.entry = newBlock();
    for (const Node* parameter : parametersIn(block)) {
      const Type& type = context_.typeOf(*parameter, scope_);
      if (type.ir == nullptr) refuse(*parameter, "a pointer that is passed to a block");
      state.parameters.push_back({&type, addParam(state.entry, type.ir)});
    }
    state.meetings.resize(state.parameters.size());
    return state.entry;
  }

  /// Slang lets constructs share a merge block. The inner one then gets one that is never reached.
  Inst* mergeAt(const Node& block) {
    BlockState& state = stateOf(block);
    return state.isReached || std::exchange(state.hasRole, true) ? newBlock() : entryOf(block);
  }

  const Node* commonDominator(const Node* one, const Node* other) {
    while (one != other) {
      context_.budget.spend(1);
      if (stateOf(*one).position < stateOf(*other).position) std::swap(one, other);
      one = stateOf(*one).dominator;
    }
    return one;
  }

  Inst* edgeTo(const Node& block) {
    Inst* entry = entryOf(block);
    BlockState& state = stateOf(block);
    if (state.isStarted && state.onlyArguments) refuse(block, "a back edge to what is no loop");
    if (state.isStarted) return state.latch != nullptr ? state.latch : entry;
    state.onlyArguments.reset();
    state.dominator = state.isReached ? commonDominator(state.dominator, current_) : current_;
    state.isReached = true;
    return entry;
  }

  std::vector<Inst*> argumentsOf(const Node& terminator, std::size_t first) {
    entryOf(terminator[0]);
    BlockState& state = stateOf(terminator[0]);
    if (terminator.size() != first + state.parameters.size()) {
      refuse(terminator, "a branch with a wrong number of arguments");
    }
    std::vector<Inst*> arguments;
    for (std::size_t index = 0; index < state.parameters.size(); ++index) {
      const Value& parameter = state.parameters[index];
      const Value argument =
          body_.values().convert(body_.valueOf(terminator[first + index], scope_), *parameter.type);
      state.meetings[index].add(parameter.type->holdsHandles ? argument.handles : nullptr);
      if (state.isStarted && *state.meetings[index].handles != parameter.handles) {
        refuse(terminator, "a loop that changes a resource");
      }
      arguments.push_back(argument.inst);
    }
    return arguments;
  }

  void importBlock(const Node& block) {
    BlockState& state = stateOf(block);
    state.isStarted = true;
    current_ = &block;
    body_.enter(block, state.dominator, state.entry);
    for (std::size_t index = 0; index < state.parameters.size(); ++index) {
      state.parameters[index].handles = state.meetings[index].handles.value_or(nullptr);
      Value value = state.parameters[index];
      // Core functions join their type tests with `||`, which passes the answer to a block.
      if (state.onlyArguments && (*state.onlyArguments)[index]->is(Op::Const)) {
        value.inst = (*state.onlyArguments)[index];
      }
      body_.define(*block.children[index], scope_, value);
    }
    if (state.roundsLeft != nullptr) countRound(state.roundsLeft);
    for (const Node* statement : block.children) {
      if (statement->is("Expand")) {
        for (const Term* iteration : context_.evaluator.iterationsOf(*statement, scope_)) {
          FlowImporter(body_, iteration, instance_).run();
        }
      } else if (statement != block.children.back() && !statement->is("param")) {
        body_.run(*statement, scope_);
      }
    }
    try {
      importTerminator(lastOf(block));
    } catch (const Unsupported& error) {
      if (error.position().line != 0) throw;
      refuse(lastOf(block), error.what() + (" in " + std::string(lastOf(block).op)));
    }
  }

  /// One too many is undefined behaviour.
  void countRound(Inst* roundsLeft) {
    Inst* zero = body_.values().word(0).inst;
    Inst* one = body_.values().word(1).inst;
    Inst* left = builder_.load(roundsLeft);
    body_.values().leaveOutIf(builder_.compute(Op::Eq, {left, zero}), "MaxIters");
    builder_.store(roundsLeft, builder_.compute(Op::Sub, {left, one}));
  }

  void importTerminator(const Node& terminator) {
    if (terminator.is("ifElse")) return importIf(terminator);
    if (terminator.is("loop")) return importLoop(terminator);
    if (terminator.is("switch")) return importSwitch(terminator);
    if (terminator.is("unconditionalBranch")) {
      const std::vector<Inst*> arguments = argumentsOf(terminator, 1);
      BlockState& target = stateOf(terminator[0]);
      const bool isFirstEdge = !target.isReached;
      builder_.br(edgeTo(terminator[0]), arguments);
      if (isFirstEdge && !arguments.empty()) target.onlyArguments = arguments;
    } else if (terminator.is("yield") && code_.is("Expand")) {
      yielding_ = builder_.place().parent;
    } else if (terminator.is("return_val") && instance_.result->term->is("Void")) {
      builder_.ret();
    } else if (terminator.is("return_val")) {
      const Value result =
          body_.values().convert(body_.valueOf(terminator[0], scope_), *instance_.result);
      returned_.add(result.type->holdsHandles ? result.handles : nullptr);
      builder_.ret(result.inst);
    } else if (terminator.is("GenericAsm") && code_.is("func")) {
      const Value result = importIntrinsic(body_, code_, scope_, *instance_.result);
      builder_.ret(instance_.result->term->is("Void") ? nullptr : result.inst);
    } else if (terminator.is("unreachable") || terminator.is("missingReturn")) {
      builder_.unreachable();
    } else {
      refuse(terminator, "the terminator " + std::string(terminator.op));
    }
  }

  void importIf(const Node& terminator) {
    Inst* condition = dataOf(body_.valueOf(terminator[0], scope_));
    const std::optional<std::uint64_t> known = literalBits(*condition);
    Inst* merge = mergeAt(terminator[3]);
    Inst* ifTrue = known == 0U ? newBlock() : edgeTo(terminator[1]);
    Inst* ifFalse = known == 1U ? newBlock() : edgeTo(terminator[2]);
    builder_.ifElse(condition, ifTrue, ifFalse, merge);
  }

  void importLoop(const Node& terminator) {
    const std::vector<Inst*> arguments = argumentsOf(terminator, 3);
    BlockState& header = stateOf(terminator[0]);
    header.hasRole = true;
    const Node* most = terminator.decoration("loopMaxIters");
    if (most != nullptr && body_.program().tracking() == Tracking::Annotated) {
      const Value one = body_.values().word(1);
      Inst* rounds = body_.values().cast(body_.valueOf((*most)[0], scope_), *one.type).inst;
      header.roundsLeft = builder_.var(one.type->ir, builder_.compute(Op::Add, {rounds, one.inst}));
    }
    Inst* merge = mergeAt(terminator[1]);
    Inst* entry = edgeTo(terminator[0]);
    if (!std::exchange(stateOf(terminator[2]).hasRole, true)) {
      builder_.loop(entry, merge, entryOf(terminator[2]), arguments);
      return;
    }
    header.latch = newBlock();
    std::vector<Inst*> passed;
    passed.reserve(arguments.size());
    for (const Inst* argument : arguments)
      passed.push_back(addParam(header.latch, argument->type()));
    Builder(atEnd(header.latch)).br(entry, passed);
    builder_.loop(entry, merge, header.latch, arguments);
  }

  void importSwitch(const Node& terminator) {
    Values& values = body_.values();
    Value selector = body_.valueOf(terminator[0], scope_);
    if (isBoolLike(dataOf(selector)->type()))
      selector = values.cast(selector, *values.word(0).type);
    if (!selector.type->ir->is(Op::IntType)) refuse(terminator, "a switch on what is no integer");
    const bool isKnown = selector.inst->is(Op::Const);
    Inst* merge = mergeAt(terminator[1]);
    std::vector<Case> cases;
    for (std::size_t index = 3; index < terminator.size(); index += 2) {
      const Term* label = context_.evaluator.evaluate(terminator[index], scope_);
      Inst* value = label->kind == Term::Kind::Integer
                        ? literal(selector.type->ir, extendedBits(label))
                        : values.convert(body_.valueOf(label), *selector.type).inst;
      if (!isKnown || value == selector.inst)
        cases.push_back({value, edgeTo(terminator[index + 1])});
      if (!value->is(Op::Const)) refuse(terminator, "a case that is no constant");
    }
    Inst* fallback = isKnown && !cases.empty() ? newBlock() : edgeTo(terminator[2]);
    builder_.switchOn(selector.inst, merge, fallback, cases);
  }

  Context& context_;
  const Node& code_;
  const Term* scope_;
  const Instance& instance_;
  Body& body_;
  Builder& builder_;
  std::vector<BlockState> blocks_;
  const Node* current_ = nullptr;
  Inst* yielding_ = nullptr;
  Meeting returned_;
};

} // namespace

const Term* importCode(Program& program, const Term* scope, const Instance& instance,
                       const std::vector<Value>& parameters) {
  Body body(program, atEnd(instance.func->firstChild()));
  const std::vector<const Node*> declared = parametersIn(*scope->node);
  if (declared.size() != parameters.size()) refuse(*scope->node, "a wrong number of parameters");
  for (std::size_t index = 0; index < declared.size(); ++index) {
    body.define(*declared[index], scope, parameters[index]);
  }
  const Term* handles = FlowImporter(body, scope, instance).run();
  std::size_t blocks = 0;
  for (Inst* block : instance.func->children()) {
    if (++blocks > kMostBlocks) throw PastLimit(kMostBlocks, "blocks in one function");
    if (block->lastChild() == nullptr || !block->lastChild()->has(Terminator)) {
      Builder(atEnd(block)).unreachable();
    }
  }
  return handles;
}

} // namespace passproof::ir::slang::in
