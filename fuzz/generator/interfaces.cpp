#include <algorithm>

#include "passproof/fuzz/generator/body/body.h"
#include "passproof/fuzz/generator/body/results.h"
#include "passproof/fuzz/generator/body/statements.h"
#include "passproof/fuzz/generator/body/sum.h"
#include "passproof/fuzz/generator/body/values.h"
#include "passproof/fuzz/generator/slang/definitions.h"
#include "passproof/fuzz/generator/slang/statements.h"
#include "passproof/ir/clone.h"
#include "passproof/ir/generics.h"
#include "passproof/ir/slang/out/forms.h"
#include "passproof/ir/types.h"

namespace passproof::fuzz::generator {
namespace {

/// Puts the fields of the first parameter in the pool: all, or those that cannot be made anew.
void unpackSelf(Body& body, bool all) {
  Inst* self = *body.func()->params().begin();
  if (self->type()->is(Op::PtrType)) self = self->users().front();
  for (const ir::Member& field : ir::fieldsOf(self->type())) {
    if (!all && canMake(body, field.type)) continue;
    Inst* member = body.pool().add(body.builder().extract(self, {field.key}));
    if (all) absorb(body, member, true);
  }
}

/// Declares one interface and writes all its tables. Until it is done, no other code can mention
/// the interface, so its methods never dispatch on it.
class InterfaceWriter {
public:
  InterfaceWriter(Program& program, ByteSource& bytes)
      : program_(program), bytes_(bytes), source_(bytes.split(48)),
        interface_(ir::makeInterface(program.top(), program.freshName("I"))),
        self_(interface_->firstChild()),
        isNarrow_(program.features.narrowIntegers && source_.percent(30)) {
    require("get", ir::funcType(ir::u32Type(program.module), {self_}));
  }

  [[nodiscard]] Inst* interface() const { return interface_; }

  void declareRequirements() {
    ir::Module& module = program_.module;
    Inst* word = ir::u32Type(module);
    const bool forSlang = program_.settings.forSlang;
    if (forSlang) addSlangRequirements(program_, source_, interface_);
    const bool hasEarlier = !program_.interfaces.empty();
    if (hasEarlier && program_.features.associatedTypes && source_.percent(80)) {
      // The latest one, so that associated types nest.
      Inst* bound = program_.interfaces.back();
      Inst* associated = ir::lookup(self_->next(), require("Part", ir::typeKind(module)));
      require("partIs", ir::tableType(bound, associated));
      require("part", ir::funcType(associated, {self_, word}));
      if (source_.percent(25)) require("take", ir::funcType(word, {self_, associated}));
      return;
    }
    if (hasEarlier && source_.percent(40)) {
      base_ = source_.pick(program_.interfaces);
      require("base", ir::tableType(base_, self_));
    }
    if (source_.percent(50) && !forSlang) require("constant", types(program_.environment).scalar());
    switch (source_.below(program_.features.muchDispatch ? 4 : 8)) {
    case 0: require("with", ir::funcType(self_, {self_, word})); break;
    case 1:
      require("update", ir::funcType(ir::voidType(module), {ir::ptrType(self_), word}));
      break;
    case 2:
      require("fold", ir::funcType(word, {self_, types(program_.environment).array()}));
      break;
    case 3: require("read", ir::funcType(types(program_.environment).data(), {self_})); break;
    default: break;
    }
  }

  Inst* implement(Inst* type = nullptr) {
    if (type == nullptr) type = chooseConformer();
    for (Inst* known : tables_) {
      // Slang allows a type one conformance to an interface.
      if (program_.settings.forSlang && ir::sameType(known->type()->operand(1), type)) return known;
    }
    Inst* table = ir::makeTable(program_.top(), program_.freshName("t"), interface_, type);
    if (program_.slang.features.extensions && source_.percent(50)) {
      ir::slang::out::markForm(table, ir::slang::out::kExtensionForm);
    }
    fill(table, program_.environment, nullptr);
    return tables_.emplace_back(table);
  }

  void implementAll() {
    const SlangFeatures& slang = program_.slang.features;
    if (base_ == nullptr && slang.blankets && !program_.interfaces.empty() && source_.percent(60)) {
      return implementFamily(declareBlanket(program_, source_, interface_));
    }
    implement();
    if (base_ == nullptr && slang.families && source_.percent(70)) {
      return implementFamily(declareFamily(program_, source_, interface_));
    }
    if (base_ == nullptr && program_.features.genericTypes && source_.percent(50)) {
      implementGenerically();
    } else if (program_.features.existentials || source_.percent(50)) {
      implement();
    }
    if (program_.features.tableValues) implement(tables_.front()->type()->operand(1));
  }

  void publish() {
    program_.interfaces.push_back(interface_);
    Environment& environment = program_.environment;
    for (Inst* table : tables_) {
      const Inst* type = ir::resolve(table->type());
      environment.witnesses.push_back({interface_, type->operand(1), table});
      if (ir::isStruct(type->operand(1))) environment.types.push_back(type->operand(1));
    }
    if (program_.features.existentials) {
      environment.types.insert(environment.types.end(), 2, ir::anyType(interface_));
    }
  }

private:
  TypeChooser types(const Environment& environment) { return {program_, environment, source_}; }

  Inst* require(const char* stem, Inst* type) {
    Inst* key = ir::makeKey(program_.module, program_.freshName(stem));
    ir::addRequirement(interface_, key, type);
    return key;
  }

  Witness knownWitness(const Inst* interface) {
    std::vector<Witness> found;
    for (const Witness& witness : program_.environment.witnesses) {
      if (witness.interface == interface) found.push_back(witness);
    }
    return source_.pick(found);
  }

  /// Its fields share words, and its size need not be a whole number of them.
  Inst* narrowStruct() {
    ir::Module& module = program_.module;
    Inst* type = ir::makeStruct(program_.top(), program_.freshName("S"));
    for (std::uint32_t count = source_.between(2, 5); count > 0; --count) {
      const unsigned width = source_.pick({8U, 16U});
      Inst* field = ir::intType(module, width, source_.percent(50));
      ir::addField(type, ir::makeKey(module, program_.freshName("m")), field);
    }
    return type;
  }

  Inst* chooseConformer() {
    if (base_ != nullptr) return knownWitness(base_).type;
    if (isNarrow_) return narrowStruct();
    if (Inst* type =
            program_.settings.forSlang ? chooseSlangConformer(program_, source_) : nullptr) {
      return type;
    }
    if (source_.percent(15)) return types(program_.environment).arithmetic();
    return types(program_.environment).newStruct(program_.top());
  }

  /// The table for a requirement that an associated type, or the type itself, implement `bound`.
  Inst* chooseConformance(const Inst* bound, const Inst* table) {
    if (bound != base_) return knownWitness(bound).table;
    const std::vector<Witness>& known = program_.environment.witnesses;
    return std::find_if(known.begin(), known.end(),
                        [&](const Witness& it) {
                          return it.interface == bound && it.type == table->type()->operand(1);
                        })
        ->table;
  }

  /// `generic` is the one that yields the table, if any.
  void fill(Inst* table, const Environment& environment, Inst* generic) {
    Inst* conformance = nullptr;
    for (const Inst* requirement : interface_->body()) {
      Inst* key = requirement->operand(0);
      const Inst* declared = requirement->operand(1);
      if (declared->is(Op::TypeKind)) {
        conformance = chooseConformance(requirement->next()->operand(1)->operand(0), table);
        ir::addEntry(table, key, ir::resolve(conformance->type())->operand(1));
      } else if (declared->is(Op::TableType)) {
        ir::addEntry(table, key,
                     conformance != nullptr ? conformance
                                            : chooseConformance(declared->operand(0), table));
      } else if (!declared->is(Op::FuncType)) {
        ir::addEntry(table, key,
                     chooseTableConstant(program_, source_, table, requirement->operand(1)));
      } else {
        Inst* type = ir::resolve(ir::lookup(table, key)->type());
        const bool isGet = requirement->previous()->is(Op::Param);
        Inst* method = writeMethod(ir::before(table), type, environment, isGet);
        if (generic != nullptr && source_.percent(program_.settings.forSlang ? 15 : 50))
          method = ownGeneric(method, generic);
        ir::addEntry(table, key, method);
      }
    }
  }

  Inst* writeMethod(ir::Place place, Inst* type, const Environment& environment, bool isGet) {
    Inst* func =
        ir::makeFunc(place, program_.freshName("method"), ir::resultOf(type), ir::paramsOf(type));
    ByteSource bytes = bytes_.split(64);
    Body body(program_, environment, bytes, func);
    unpackSelf(body, isGet);
    beginSlangFunction(body);
    writeStatements(body, source_.below(isGet ? 2 : 3));
    std::uint32_t& cost = program_.methodCosts[interface_->id()];
    cost = std::max(cost, finishFunction(body));
    return func;
  }

  /// Moves a method into a generic of its own, and returns how the old generic names it.
  Inst* ownGeneric(Inst* method, Inst* generic) {
    Inst* own = ir::makeGeneric(ir::before(generic), program_.freshName("g"));
    const std::vector<Inst*> params = generic->params().toVector();
    ir::Cloner cloner(program_.module);
    cloner.cloneAll(params, ir::atEnd(own));
    own->setOperand(0, cloner.clone(*method, ir::atEnd(own)));
    program_.module.erase(method);
    return ir::specialize(own, params);
  }

  void implementFamily(const Family& family) {
    fill(family.table, family.environment, family.table->parent());
    tables_.insert(tables_.end(), family.instances.begin(), family.instances.end());
  }

  /// A generic struct with a generic table. Its argument may be one that no field uses.
  void implementGenerically() {
    ir::Module& module = program_.module;
    const bool phantom = source_.percent(25);
    Inst* box = ir::makeGeneric(program_.top(), program_.freshName("Box"));
    Inst* content = ir::addParam(box, ir::typeKind(module));
    box->setOperand(
        0, types(program_.environment).newStruct(ir::atEnd(box), phantom ? nullptr : content));

    Inst* generic = ir::makeGeneric(program_.top(), program_.freshName("BoxTable"));
    Inst* type = ir::addParam(generic, ir::typeKind(module));
    Environment environment = program_.environment;
    const bool constrained = !phantom;
    if (constrained)
      environment.learn(ir::addParam(generic, ir::tableType(interface_, type)), false);
    Inst* table = ir::makeTable(ir::atEnd(generic), program_.freshName("t"), interface_,
                                ir::specialize(box, {type}));
    generic->setOperand(0, table);
    fill(table, environment, generic);

    if (constrained) {
      Inst* inner = tables_.front();
      tables_.push_back(ir::specialize(generic, {inner->type()->operand(1), inner}));
    } else {
      for (const bool isSigned : {false, true}) {
        tables_.push_back(ir::specialize(generic, {ir::intType(module, 32, isSigned)}));
      }
    }
    program_.genericStructs.push_back(box);
  }

  Program& program_;
  ByteSource& bytes_;
  ByteSource source_;
  Inst* interface_;
  Inst* self_;
  bool isNarrow_;
  Inst* base_ = nullptr;
  std::vector<Inst*> tables_;
};

} // namespace

void addInterface(Program& program, ByteSource& source) {
  InterfaceWriter writer(program, source);
  writer.declareRequirements();
  writer.implementAll();
  writer.publish();
  if (program.settings.forSlang) addUsersOf(program, source, writer.interface());
}

void addComInterface(Program& program, ByteSource& source) {
  InterfaceWriter writer(program, source);
  writer.interface()->decorate(Op::Com);
  Inst* word = ir::u32Type(program.module);
  Inst* table = writer.implement(word);

  Inst* func = ir::makeFunc(program.top(), program.freshName("viaCom"), word, {word});
  func->decorate(Op::ComWitness, {table});
  ir::Builder builder(ir::atEnd(func->firstChild()));
  Inst* object = builder.makeAny(*func->params().begin(), table);
  Inst* get = ir::lookup(ir::tableOf(object), ir::requirementsOf(table).front().key);
  builder.ret(builder.call(get, {builder.valueOf(object)}));
  program.environment.callables.push_back({func, program.methodCosts[writer.interface()->id()]});
}

} // namespace passproof::fuzz::generator
