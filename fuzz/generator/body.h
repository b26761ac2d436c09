#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "passproof/fuzz/generator/program.h"
#include "passproof/ir/builder.h"

namespace passproof::fuzz::generator {

/// Writes one function's body, statement by statement.
///
/// Each value that is made joins a pool for later statements to pick from. One that is still unused
/// when its scope ends is folded into a running sum, and the sum goes into the function's result
/// (for `main`, an output). So nearly all work reaches an output.
class Body {
public:
  Body(Program& program, Environment environment, ByteSource& bytes, Inst* func);

  // What a function's maker calls, in this order (body.cpp).
  void loadInputs(std::uint32_t count);
  /// Stores to most outputs, for expressions to be grafted on to.
  void copyToOutputs();
  /// Puts the fields of the first parameter in the pool: all, or those that cannot be made anew.
  void unpackSelf(bool all);
  void callMethod();
  void call(const Callable& callable);
  /// For Slang: hints, and work that tells this function and its specialisations from others.
  void beginSlangFunction();
  /// For Slang: counts the call, and may return early.
  void beginMaker();
  void statements(std::uint32_t count);
  /// Ends the function, and returns its cost.
  std::uint32_t finish();

private:
  struct Value {
    Inst* inst;
    /// Resolved.
    Inst* type;
    /// For a call, what it would cost to repeat.
    std::uint32_t cost = 0;
    /// For an integer: it is known to be less than this length.
    Inst* below = nullptr;
  };
  /// A mutable variable, in memory or carried through block parameters. The first is the sum.
  struct Slot {
    Inst* type;
    Inst* var;
    Inst* current;
  };
  /// A block that code may leave to, and how many slots it takes.
  struct Exit {
    Inst* block;
    std::size_t slots;
    /// The number of loops and switches around its own.
    std::size_t level;
  };
  struct Mark {
    std::size_t values, pointers, slots, types, witnesses;
  };
  struct Cell {
    Inst* pointer = nullptr;
    /// Whether its helpers name it, as opposed to taking a pointer.
    bool isNamed = false;
    bool hasHelpers = true;
    Inst* reader = nullptr;
    Inst* updater = nullptr;
  };
  /// A loop runs while `test(counter, limit)`, and steps its counter by `step(counter, stride)`.
  struct Counter {
    Inst* first;
    Inst* limit;
    Op test = Op::ULt;
    Op step = Op::Add;
    Inst* stride;
    std::uint32_t mostTrips;
    /// It counts 0, 1, 2 and so on, so it can index an array as long as its limit.
    bool isIndex = false;
  };
  struct ArrayLoop {
    std::vector<Inst*> arrays;
    /// Those of the loops around this place.
    std::vector<Inst*> counters;
    Inst* invariant;
    Inst* invariantTest;
    unsigned branchPercent;
  };
  using Statement = void (Body::*)();

  // The pool, scopes and slots (body.cpp).
  Inst* add(Inst* value, std::uint32_t cost = 0);
  [[nodiscard]] Mark mark() const;
  void absorbUnused(std::size_t first);
  void forget(const Mark& mark);
  void close(const Mark& mark);
  void absorb(Inst* value, bool thorough = false);
  void absorbWord(Inst* word);
  Inst* read(std::size_t slot);
  void write(std::size_t slot, Inst* value);
  void addSlot(Inst* initial);
  void statement();
  void leaveFunction();
  TypeChooser types() { return {program_, environment_, source_}; }
  Inst* u32(std::uint32_t value);

  // Values of a wanted type (values.cpp).
  template <typename Predicate> Inst* pickWhere(const Predicate& fits);
  Inst* pick(Inst* type);
  Inst* pickComposite();
  Inst* pickExistential();
  bool canMake(Inst* type);
  Inst* value(Inst* type, unsigned depth = 1);
  Inst* make(Inst* type, unsigned depth);
  Inst* makeComposite(Inst* type, unsigned depth);
  Inst* word();
  Inst* condition();
  Inst* index(Inst* composite, Inst* length);
  std::vector<Inst*> path(Inst* type, Inst* unsized = nullptr);
  void computeStatement();
  void extractStatement();
  void insertStatement();
  void repeatStatement();

  // Scalars and vectors (arithmetic.cpp).
  Op chooseOp(std::initializer_list<ir::Typing> typings);
  Inst* arithmetic(Inst* type, unsigned depth);
  Inst* integerOperation(Inst* type, unsigned depth);
  Inst* acceptedOperation(Op op, std::vector<Inst*> operands);
  Inst* acceptedBitcast(Inst* type, Inst* operand);
  Inst* division(Op op, Inst* dividend, unsigned depth);
  Inst* bitField(Inst* type, unsigned depth);
  Inst* comparison(Inst* type, unsigned depth);
  Inst* floatOperation(Inst* type, unsigned depth);
  Inst* conversion(Inst* type, unsigned depth);
  Inst* fromWord(Inst* type, Inst* word);
  Inst* toWord(Inst* scalar);
  Inst* masked(Inst* value, std::uint64_t mask);
  Inst* withoutNan(Inst* value);
  void looseFloatStatement();

  // Operations on special operands (algebra.cpp).
  Inst* rawInput(Inst* type);
  Inst* anyWidth(bool isFloat);
  Op chooseNextOp(const Inst& previous);
  Inst* algebraStep(Inst* first, Inst* other);
  void algebraStatement();

  // Runs of accesses to one word (cells.cpp).
  Cell newCell();
  Inst* cellHelper(bool updates);
  void accessCell(bool updates);
  void readCell();
  void updateCell();
  void cellStatement();

  // Variables, globals and buffers (memory.cpp).
  Inst* newVariable(Inst* type);
  Inst* pickPointer();
  Inst* pointerArgument(Inst* type, std::vector<Inst*>& passed, bool alone);
  void variableStatement();
  void loadStatement();
  void storeStatement();
  void bufferStatement();
  void slotStatement();
  void writeOutput(Inst* word);

  // Nested values, moved whole and in parts (aggregates.cpp).
  std::vector<Inst*> pathToPart(Inst* type, unsigned onwardPercent);
  Inst* distinctValue(Inst* type);
  void absorbParts(Inst* value);
  Inst* insertParts(Inst* whole);
  void moveParts(Inst* from, Inst* to);
  void aggregateStatement();
  void statefulHelperStatement();

  // Counted loops over arrays (array_loops.cpp).
  Counter anyCounter(bool indexes);
  Inst* arrayElement(const ArrayLoop& loop);
  void updateElement(const ArrayLoop& loop);
  void updateElementIf(const ArrayLoop& loop);
  void arrayLoop(ArrayLoop loop, const Counter& counter);
  void arrayLoopsStatement();

  // Calls, tables and existentials (calls.cpp).
  std::optional<Witness> pickWitness(Inst* interface, Inst* type = nullptr);
  Inst* instantiate(Inst* generic, const Witness* preferred = nullptr);
  Inst* overwrittenCopy(Inst* type);
  Inst* argument(Inst* type);
  Inst* invoke(Inst* callee, std::uint32_t cost, Inst* self = nullptr);
  void callThrough(const Witness& witness, Inst* self);
  Inst* makeExistential(Inst* type, unsigned depth);
  Inst* makeTable(Inst* type);
  Inst* open(Inst* existential);
  Inst* wordFromAbstract(Inst* value);
  void callGenericOn(const Witness& opened);
  void wrapOpened(const Witness& opened);
  void callStatement();
  void dispatchStatement();
  void typeTestStatement();
  void optionalStatement();

  // What only Slang has (slang/statements.cpp).
  bool slangStatement(bool nests);
  void revealArguments();
  void testAbstractType(Inst* type);
  Inst* makeOptional(Inst* type, unsigned depth);
  void absorbOptional(Inst* optional);
  void reassignStatement();
  Inst* glance(Inst* value);
  void shortCircuitStatement();
  Inst* lateConstant();
  void lateConstantStatement();
  void staticMemberStatement();

  // Control flow (control.cpp).
  Inst* newBlock(std::size_t slots = 0);
  void enter(Inst* block);
  std::vector<Inst*> slotArguments(std::size_t count);
  void jump(Inst* block, std::size_t slots);
  void nested(std::uint32_t most);
  /// `if condition { inside }`. What `inside` adds to the pool is gone afterwards.
  template <typename Inside> void guarded(Inst* condition, const Inside& inside);
  /// Fills a block that does not come back, so it leaves the pool and the slots as they were.
  template <typename Inside> void leaveThrough(Inst* block, const Inside& inside);
  Inst* beginGuarded(Inst* condition);
  void ifStatement();
  void guardedOperationStatement();
  Inst* changingCondition();
  void exitStatement();
  void switchStatement();
  Counter chooseCounter();
  void loopStatement();
  void loopNestStatement();
  void loopTest(Inst* more, const Exit& exit);

  Program& program_;
  Environment environment_;
  /// The function's bytes, and those of the statement being written.
  ByteSource& bytes_;
  ByteSource source_;
  Inst* func_;
  ir::Builder builder_;

  std::vector<Value> values_;
  std::vector<Inst*> pointers_;
  std::vector<Slot> slots_;
  std::vector<Exit> exits_;
  /// What the next nested scope starts with, last first.
  std::vector<Statement> planned_;
  Cell cell_;
  bool slotsInMemory_ = false;
  std::uint32_t remaining_ = 0;
  std::uint32_t nesting_ = 0;
  /// The loops and switches around this place.
  std::size_t level_ = 0;
  /// How often this place may run in one call, and what the function costs so far.
  std::uint32_t repeats_ = 1;
  std::uint32_t cost_ = 1;
  std::uint32_t nextOutput_ = 1;
};

/// Prefers values that are unused, then recent ones. Null if none fits.
template <typename Predicate> Inst* Body::pickWhere(const Predicate& fits) {
  constexpr std::size_t kRecent = 6;
  std::vector<Inst*> found;
  for (auto value = values_.rbegin(); value != values_.rend() && found.size() < kRecent; ++value) {
    if (fits(value->type)) found.push_back(value->inst);
  }
  if (found.empty()) return nullptr;
  for (Inst* value : found) {
    if (value->uses().empty() && source_.percent(70)) return value;
  }
  return source_.pick(found);
}

template <typename Inside> void Body::guarded(Inst* condition, const Inside& inside) {
  Inst* merge = beginGuarded(condition);
  const Mark outer = mark();
  ++nesting_;
  inside();
  --nesting_;
  close(outer);
  jump(merge, outer.slots);
  enter(merge);
}

template <typename Inside> void Body::leaveThrough(Inst* block, const Inside& inside) {
  const Mark outer = mark();
  const std::vector<Slot> slots = slots_;
  enter(block);
  inside();
  forget(outer);
  slots_ = slots;
}

} // namespace passproof::fuzz::generator
