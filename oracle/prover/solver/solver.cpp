#include "passproof/oracle/prover/solver/solver.h"

#include <algorithm>
#include <bit>
#include <filesystem>
#include <fstream>
#include <set>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "passproof/ir/aside.h"
#include "passproof/ir/error.h"
#include "passproof/ir/watch.h"
#include "passproof/oracle/prover/solver/circuit.h"
#include "passproof/oracle/prover/solver/z3_library.h"
#include "passproof/oracle/prover/terms/functions.h"
#include "passproof/oracle/prover/terms/give_up.h"

namespace passproof::oracle::prover {
namespace {

/// On the way to its SAT solver, Z3 4.8 can spend hours in a hash table for a query this large,
/// while it counts almost no work. Its other solver keeps to the limit.
constexpr std::size_t kMostTermsToBlast = 1000;
/// Z3 builds a circuit without counting the work, at up to 4 kB for each part of it.
constexpr double kLargestCircuit = 400'000;
/// In case something else goes uncounted, a query of some size is also stopped by the clock: after
/// a millisecond for this many units of work, which is over ten times what they take.
constexpr std::size_t kFewTerms = 500;
constexpr unsigned kWorkForEachMillisecond = 30;
/// Within both of these, Z3 answers in about a tenth of a second, and is not worth a thread.
constexpr double kBriefCircuit = 10'000;
constexpr std::uint64_t kBriefWork = 20'000;

template <typename Handle> using Owned = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// Z3 reports an error by returning null.
template <typename Handle> Handle checked(Handle handle) {
  if (handle == nullptr) throw GiveUp(Reason::SolverError, "Z3 failed");
  return handle;
}

template <typename Handle>
Owned<Handle> own(Z3_context z3, Handle handle, void (*retain)(Z3_context, Handle),
                  void (*release)(Z3_context, Handle)) {
  retain(z3, checked(handle));
  return {handle, [z3, release](Handle owned) { release(z3, owned); }};
}

/// Terms as Z3 expressions. Those of one bit are its booleans.
class Translation {
public:
  Translation(Z3_context z3, const Graph& graph, const Query& query, std::vector<Term> terms)
      : z3_(z3), graph_(graph), abstract_(query.abstract), terms_(std::move(terms)),
        kept_(own(z3, Z3_mk_ast_vector(z3), Z3_ast_vector_inc_ref, Z3_ast_vector_dec_ref)) {
    for (const Term term : terms_) {
      const Node& node = graph[term];
      if (node.kind == Kind::Read && !graph.is(node.operands[0], Kind::Const)) {
        indexedArrays_.insert(node.payload);
      }
    }
    for (const Term term : terms_) expressions_[term] = translate(graph[term]);
    for (const Term term : query.conditions) assertions_.push_back(expressions_.at(term));
  }

  [[nodiscard]] const std::vector<Z3_ast>& assertions() const { return assertions_; }
  [[nodiscard]] bool suitsBlasting() const {
    return !hasFunctions_ && terms_.size() <= kMostTermsToBlast;
  }
  [[nodiscard]] bool isSmall() const { return terms_.size() <= kFewTerms; }

  Model readModel(Z3_model found) {
    const auto valueOf = [&](Term term) {
      Z3_ast value = nullptr;
      std::uint64_t number = 0;
      if (Z3_model_eval(z3_, found, bits(term), true, &value)) {
        Z3_get_numeral_uint64(z3_, keep(value), &number);
      }
      return number;
    };
    Model model;
    for (const Term term : terms_) {
      const Node& node = graph_[term];
      if (node.kind == Kind::Variable) model.variables[node.payload] = valueOf(term);
      if (node.kind == Kind::Apply &&
          Function::fromPayload(node.payload).role == Function::Role::Unknown)
        model.unknowns.push_back(valueOf(term));
      if (node.kind == Kind::Read) {
        const auto index = static_cast<std::uint32_t>(valueOf(node.operands[0]));
        model.words[{node.payload, index}] = static_cast<std::uint32_t>(valueOf(term));
      }
    }
    return model;
  }

private:
  using Binary = Z3_ast (*)(Z3_context, Z3_ast, Z3_ast);

  Z3_ast keep(Z3_ast expression) {
    Z3_ast_vector_push(z3_, kept_.get(), checked(expression));
    return expression;
  }

  Z3_sort sort(unsigned width) {
    Z3_sort result = checked(Z3_mk_bv_sort(z3_, width));
    keep(Z3_sort_to_ast(z3_, result));
    return result;
  }

  Z3_ast number(unsigned width, std::uint64_t value) {
    return keep(Z3_mk_unsigned_int64(z3_, value, sort(width)));
  }

  Z3_ast bits(Term term) {
    Z3_ast expression = expressions_.at(term);
    if (graph_.width(term) > 1) return expression;
    Z3_ast one = number(1, 1);
    return keep(Z3_mk_ite(z3_, expression, one, number(1, 0)));
  }

  Z3_ast call(const std::string& name, unsigned width, std::span<const Term> operands) {
    std::vector<Z3_sort> sorts;
    std::vector<Z3_ast> arguments;
    for (const Term operand : operands) {
      if (operand == kNoTerm) break;
      sorts.push_back(sort(graph_.width(operand)));
      arguments.push_back(bits(operand));
      hasFunctions_ = true;
    }
    const unsigned first = operands.empty() ? 0 : graph_.width(operands[0]);
    const std::string fullName = fmt::format("{}.{}.{}", name, first, width);
    const auto count = static_cast<unsigned>(sorts.size());
    Z3_sort range = sort(width);
    Z3_func_decl function = checked(Z3_mk_func_decl(z3_, Z3_mk_string_symbol(z3_, fullName.c_str()),
                                                    count, sorts.data(), range));
    keep(Z3_func_decl_to_ast(z3_, function));
    return keep(Z3_mk_app(z3_, function, count, arguments.data()));
  }

  Z3_ast apply(Binary operation, const Node& node) {
    Z3_ast left = bits(node.operands[0]);
    return keep(operation(z3_, left, bits(node.operands[1])));
  }

  Z3_ast uninterpreted(const Node& node) {
    const std::string name = fmt::format("kind{}", static_cast<unsigned>(node.kind));
    Z3_ast result = call(name, node.width, node.operands);
    if (isCommutative(node.kind)) {
      Z3_ast swapped = call(name, node.width, std::array{node.operands[1], node.operands[0]});
      assertions_.push_back(keep(Z3_mk_eq(z3_, result, swapped)));
    }
    return result;
  }

  Z3_ast costly(Binary operation, const Node& node) {
    return abstract_ ? uninterpreted(node) : apply(operation, node);
  }

  Z3_ast product(const Node& node) {
    const std::uint64_t factor = graph_.valueOf(node.operands[1]).value_or(0);
    const std::uint64_t negated = (0 - factor) & ir::lowMask(node.width);
    const bool positive = std::has_single_bit(factor);
    if (!positive && !std::has_single_bit(negated)) return costly(Z3_mk_bvmul, node);
    Z3_ast count = number(node.width, static_cast<unsigned>(std::countr_zero(factor)));
    Z3_ast shifted = keep(Z3_mk_bvshl(z3_, bits(node.operands[0]), count));
    return positive ? shifted : keep(Z3_mk_bvneg(z3_, shifted));
  }

  Z3_ast highHalf(Z3_ast (*extend)(Z3_context, unsigned, Z3_ast), const Node& node) {
    if (abstract_) return uninterpreted(node);
    Z3_ast left = keep(extend(z3_, node.width, bits(node.operands[0])));
    Z3_ast right = keep(extend(z3_, node.width, bits(node.operands[1])));
    Z3_ast whole = keep(Z3_mk_bvmul(z3_, left, right));
    return keep(Z3_mk_extract(z3_, 2U * node.width - 1, node.width, whole));
  }

  Z3_ast word(const Node& node) {
    if (indexedArrays_.contains(node.payload)) {
      return call(fmt::format("array{}", node.payload), node.width, node.operands);
    }
    const std::uint64_t index = graph_[node.operands[0]].payload;
    return call(fmt::format("array{}.word{}", node.payload, index), node.width, {});
  }

  /// A boolean for a comparison or a choice of conditions, else a bit-vector.
  Z3_ast meaning(const Node& node) {
    const auto [first, second, third] = node.operands;
    const unsigned added = node.width - graph_.width(first);
    const auto low = static_cast<unsigned>(node.payload);
    switch (node.kind) {
    case Kind::Const: return number(node.width, node.payload);
    case Kind::Variable: return call(fmt::format("value{}", node.payload), node.width, {});
    case Kind::Read: return word(node);
    case Kind::Apply: return call(fmt::format("f{:x}", node.payload), node.width, node.operands);
    case Kind::Add: return apply(Z3_mk_bvadd, node);
    case Kind::Mul: return product(node);
    case Kind::UMulHigh: return highHalf(Z3_mk_zero_ext, node);
    case Kind::SMulHigh: return highHalf(Z3_mk_sign_ext, node);
    case Kind::UDiv: return costly(Z3_mk_bvudiv, node);
    case Kind::SDiv: return costly(Z3_mk_bvsdiv, node);
    case Kind::URem: return costly(Z3_mk_bvurem, node);
    case Kind::SRem: return costly(Z3_mk_bvsrem, node);
    case Kind::And: return apply(Z3_mk_bvand, node);
    case Kind::Or: return apply(Z3_mk_bvor, node);
    case Kind::Xor: return apply(Z3_mk_bvxor, node);
    case Kind::Shl: return costly(Z3_mk_bvshl, node);
    case Kind::LShr: return costly(Z3_mk_bvlshr, node);
    case Kind::AShr: return costly(Z3_mk_bvashr, node);
    case Kind::Eq: return apply(Z3_mk_eq, node);
    case Kind::ULt: return apply(Z3_mk_bvult, node);
    case Kind::SLt: return apply(Z3_mk_bvslt, node);
    case Kind::Extract: return keep(Z3_mk_extract(z3_, low + node.width - 1, low, bits(first)));
    case Kind::ZExt: return keep(Z3_mk_zero_ext(z3_, added, bits(first)));
    case Kind::SExt: return keep(Z3_mk_sign_ext(z3_, added, bits(first)));
    case Kind::Concat: return apply(Z3_mk_concat, {.operands = {second, first}});
    case Kind::Branch:
    case Kind::Select:
      return keep(
          Z3_mk_ite(z3_, expressions_.at(first), expressions_.at(second), expressions_.at(third)));
    }
    return nullptr;
  }

  Z3_ast translate(const Node& node) {
    Z3_ast result = meaning(node);
    if (node.width > 1 || isComparison(node.kind) || node.kind >= Kind::Branch) return result;
    return keep(Z3_mk_eq(z3_, result, number(1, 1)));
  }

  Z3_context z3_;
  const Graph& graph_;
  bool abstract_;
  bool hasFunctions_ = false;
  std::vector<Term> terms_;
  Owned<Z3_ast_vector> kept_;
  std::set<std::uint64_t> indexedArrays_;
  std::unordered_map<Term, Z3_ast> expressions_;
  std::vector<Z3_ast> assertions_;
};

/// The name comes from the text, so that several provers can share a folder.
void dumpQuery(const std::string& folder, std::string_view name, const std::string& text) {
  std::uint64_t hash = 0;
  for (const char letter : text) hash = mix(hash, static_cast<unsigned char>(letter));
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  const std::string path = fmt::format("{}/{}-{:016x}.smt2", folder, name, hash);
  // It holds this same query, or what somebody has made of it.
  if (std::error_code absent; std::filesystem::file_size(path, absent) != 0 && !absent) return;
  std::ofstream file(path);
  file << text << "(check-sat)\n" << std::flush;
  if (!file) throw ir::Error("cannot write " + path);
}

} // namespace

class Solver::Context {
public:
  Context() {
    Z3_config config = Z3_mk_config();
    z3_ = Z3_mk_context_rc(config);
    Z3_del_config(config);
    Z3_set_error_handler(checked(z3_), nullptr);
  }
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context() { Z3_del_context(z3_); }

  /// If a watch stops it, Z3 may still be at work, so `context` must never be used again.
  static Answer ask(std::shared_ptr<Context> context, const Graph& graph, const Query& query,
                    const std::string& dumpFolder) {
    ir::Watch::poll();
    std::vector<Term> terms = graph.cone(query.conditions);
    const double circuit = circuitSize(graph, terms, query.abstract);
    if (query.milliseconds == 0 && circuit > kLargestCircuit) return {};
    Z3_context z3 = context->z3_;
    auto question = std::make_shared<Question>(std::move(context), graph, query, std::move(terms));
    if (!dumpFolder.empty()) {
      dumpQuery(dumpFolder, query.name, Z3_solver_to_string(z3, question->solver.get()));
    }
    if (circuit <= kBriefCircuit && query.limit <= kBriefWork) {
      question->check();
      return question->answer();
    }
    // Z3 heeds an interrupt only where it counts its work, so it is not waited for.
    ir::runAside([question] { question->check(); }, [z3] { Z3_interrupt(z3); });
    Answer answer = question->answer();
    // Freeing a large circuit can take a second too.
    if (circuit > kBriefCircuit)
      ir::runAside([last = std::move(question)]() mutable { last.reset(); });
    return answer;
  }

private:
  /// All that one query holds of Z3's. No two threads may use a context at once, so these are
  /// released together, by whichever thread is the last to need them.
  struct Question {
    Question(std::shared_ptr<Context> owner, const Graph& graph, const Query& query,
             std::vector<Term> terms)
        : context(std::move(owner)), translation(context->z3_, graph, query, std::move(terms)),
          solver(context->makeSolver(query, translation)) {
      for (Z3_ast assertion : translation.assertions()) {
        Z3_solver_assert(context->z3_, solver.get(), assertion);
      }
    }

    void check() { result = Z3_solver_check(context->z3_, solver.get()); }

    Answer answer() {
      Z3_context z3 = context->z3_;
      if (result == Z3_L_UNDEF || Z3_get_error_code(z3) != Z3_OK) return {};
      if (result == Z3_L_FALSE) return {.status = Answer::Status::No};
      const auto model =
          own(z3, Z3_solver_get_model(z3, solver.get()), Z3_model_inc_ref, Z3_model_dec_ref);
      return {.status = Answer::Status::Yes, .model = translation.readModel(model.get())};
    }

    std::shared_ptr<Context> context;
    Translation translation;
    Owned<Z3_solver> solver;
    Z3_lbool result = Z3_L_UNDEF;
  };

  Owned<Z3_tactic> sequence(std::initializer_list<const char*> names) {
    const auto hold = [&](Z3_tactic tactic) {
      return own(z3_, tactic, Z3_tactic_inc_ref, Z3_tactic_dec_ref);
    };
    Owned<Z3_tactic> whole;
    for (const char* name : names) {
      const auto next = hold(Z3_mk_tactic(z3_, name));
      whole = whole ? hold(Z3_tactic_and_then(z3_, whole.get(), next.get())) : next;
    }
    return whole;
  }

  /// Z3's own strategies cost a millisecond to set up, and some of them watch the clock.
  Z3_solver solverFor(const Query& query, bool blasts) {
    if (query.milliseconds != 0) return Z3_mk_solver(z3_);
    const auto tactic =
        blasts ? sequence({"simplify", "bit-blast", "sat"}) : sequence({"simplify", "smt"});
    return Z3_mk_solver_from_tactic(z3_, tactic.get());
  }

  Owned<Z3_solver> makeSolver(const Query& query, const Translation& translation) {
    auto solver = own(z3_, solverFor(query, translation.suitsBlasting()), Z3_solver_inc_ref,
                      Z3_solver_dec_ref);
    const auto settings = own(z3_, Z3_mk_params(z3_), Z3_params_inc_ref, Z3_params_dec_ref);
    // To Z3, a limit of 0 is none.
    const auto work = static_cast<unsigned>(std::clamp<std::uint64_t>(query.limit, 1, UINT32_MAX));
    const auto set = [&](const char* name, unsigned value) {
      Z3_params_set_uint(z3_, settings.get(), Z3_mk_string_symbol(z3_, name), value);
    };
    if (query.milliseconds != 0) {
      set("timeout", query.milliseconds);
    } else {
      set("rlimit", work);
      if (!translation.isSmall()) set("timeout", 10'000 + (work / kWorkForEachMillisecond));
    }
    Z3_params_set_bool(z3_, settings.get(), Z3_mk_string_symbol(z3_, "ctrl_c"), false);
    Z3_solver_set_params(z3_, solver.get(), settings.get());
    return solver;
  }

  Z3_context z3_;
};

Solver::Solver(std::string dumpFolder) : dumpFolder_(std::move(dumpFolder)) {}
Solver::~Solver() = default;

Answer Solver::solve(const Graph& graph, const Query& query) {
  return Context::ask(std::make_shared<Context>(), graph, query, dumpFolder_);
}

Answer::Status Solver::decide(const Graph& graph, const Query& query) {
  // It is put back only if the query comes to its end.
  std::shared_ptr<Context> context = shared_ ? std::move(shared_) : std::make_shared<Context>();
  Query quick = query;
  quick.limit /= 8;
  const Answer::Status status = Context::ask(context, graph, quick, dumpFolder_).status;
  shared_ = std::move(context);
  if (status != Answer::Status::Undecided) return status;
  return Context::ask(std::make_shared<Context>(), graph, query, {}).status;
}

} // namespace passproof::oracle::prover
