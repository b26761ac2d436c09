// The traps of Slang's text, one small snapshot each.

#include "passproof/oracle/oracle.h"
#include "snapshots.h"

namespace passproof::ir::slang {
namespace {

std::uint32_t wordFrom(const std::string& declarations, const std::string& body,
                       std::uint32_t x = 5, const ImportOptions& options = {}) {
  return outputOf(import(snapshotOf(declarations, body), options).module, {x}).at(0);
}

TEST(SlangText, RecoversTheLeast64BitInteger) {
  for (const std::string least : {"-/", "-("}) {
    EXPECT_EQ(wordFrom("", "let  %high : UInt64 = shr(" + least + R"( : UInt64, 32 : Int)
let  %result : UInt = intCast(%high))"),
              0x80000000U);
  }
}

TEST(SlangText, FoldsByTheSignOfTheType) {
  const auto isAbove = [](const std::string& type) {
    return wordFrom("", "let  %above : Bool = cmpGT(-1 : " + type + ", 5 : " + type + R"()
let  %result : UInt = intCast(%above))");
  };
  EXPECT_EQ(isAbove("UInt64"), 1U);
  EXPECT_EQ(isAbove("Int64"), 0U);
}

TEST(SlangText, LeavesOutAnArmThatATypeTestRulesOut) {
  EXPECT_EQ(wordFrom("", R"(let  %isFloat : Bool = IsFloat(%x)
ifElse(%isFloat, %floats, %after, %after)
block %floats:
let  %wrong : UInt = frem(%x, %x)
unconditionalBranch(%after)
block %after:
let  %result : UInt = add(%x, 1 : UInt))"),
            6U);
}

TEST(SlangText, LeavesOutAnArmThatJoinedTypeTestsRuleOut) {
  const auto snapshot = [](const std::string& firstTest) {
    return snapshotOf("", "let  %one : Bool = " + firstTest + R"((%x)
ifElse(%one, %yes, %no, %joined)
block %yes:
unconditionalBranch(%joined, true)
block %no:
let  %two : Bool = IsHalf(%x)
unconditionalBranch(%joined, %two)
block %joined(
param %either : Bool):
ifElse(%either, %floats, %after, %after)
block %floats:
let  %wrong : UInt = frem(%x, %x)
unconditionalBranch(%after)
block %after:
let  %result : UInt = intCast(%either))");
  };
  EXPECT_EQ(outputOf(import(snapshot("IsFloat")).module, {5}), Words{0});
  EXPECT_EQ(outcomeOf(snapshot("intCast")), "unsupported: an operand of the wrong type in frem");
}

TEST(SlangText, TellsInstancesApartByArgumentsThatNoFieldUses) {
  const std::string tagged = R"(generic %Tagged : Type
{
block %1(
param %N : Int):
struct %S : Type;
return_val(%S)
})";
  const auto isSame = [&](const std::string& other) {
    return wordFrom(tagged, "let  %same : Bool = TypeEquals(specialize(%Tagged, 1 : Int), "
                            "specialize(%Tagged, " +
                                other + "))\nlet  %result : UInt = intCast(%same)");
  };
  EXPECT_EQ(isSame("2 : Int"), 0U);
  EXPECT_EQ(isSame("1 : UInt"), 1U);
}

TEST(SlangText, FindsAnAssemblyOperandOnlyIfOneDefinitionFits) {
  const auto snapshot = [](const std::string& between) {
    return snapshotOf("", R"(let  %v : Ptr(UInt) = var
store(%v, %x)
let  %one : UInt = load(%v)
)" + between + R"(let  %two : UInt = load(%v)
SPIRVAsm %result : UInt
{
SPIRVAsmInst(12 : UInt, UInt, result, SPIRVAsmOperandGLSL450Set, 38 : UInt, load(%v), 7 : UInt)
})");
  };
  EXPECT_EQ(outputOf(import(snapshot("")).module, {9}), Words{7});
  EXPECT_EQ(outcomeOf(snapshot("store(%v, 1 : UInt)\n")),
            "unsupported: SPIRVAsm with an operand `load` that several definitions match");
}

TEST(SlangText, PassesOverParametersThatTheAssemblyCannotTake) {
  const auto wordWith =
      [](const std::string& other, const std::string& instruction) {
        return wordFrom("", "let  %y : " + other + R"( = intCast(%x)
unconditionalBranch(%next, %x, %y)
block %next(
param %word : UInt,
param %other : )" + other + R"():
SPIRVAsm %result : UInt
{
SPIRVAsmInst()" + instruction + ")\n}",
                        13);
      };
  EXPECT_EQ(wordWith("Bool", "205 : UInt, UInt, result, param"), 3U);
  EXPECT_EQ(
      wordWith("UInt64", "12 : UInt, UInt, result, SPIRVAsmOperandGLSL450Set, 75 : UInt, param"),
      3U);
}

std::string typeTestOf(const std::string& one, const std::string& other) {
  return "let  %same : Bool = TypeEquals(" + one + ", " + other +
         ")\nlet  %result : UInt = intCast(%same)";
}

TEST(SlangText, AQualifiedTypeIsAnotherTypeWithTheSameValues) {
  const std::string attributes = "let  %unorm : Void = unorm\nlet  %plainly : Void = no_diff";
  EXPECT_EQ(wordFrom(attributes, typeTestOf("Attributed(Float, %unorm)", "Float")), 0U);
  EXPECT_EQ(wordFrom(attributes, typeTestOf("Attributed(Float, %plainly)", "Float")), 1U);
  EXPECT_EQ(wordFrom("", typeTestOf("Atomic(UInt)", "UInt")), 0U);
  EXPECT_EQ(wordFrom(attributes, R"(let  %y : Attributed(Float, %unorm) = bitCast(%x)
let  %result : UInt = bitCast(%y))"),
            5U);
}

TEST(SlangText, LeavesOpenWhetherMatricesOfTwoOrdersAreOneType) {
  const std::string byDefault = "Optional(Mat(Float, 2 : Int, 2 : Int, 0 : Int))";
  EXPECT_TRUE(
      outcomeOf(
          snapshotOf("", typeTestOf(byDefault, "Optional(Mat(Float, 2 : Int, 2 : Int, 2 : Int))")))
          .starts_with("unsupported: a type test on matrices"));
  EXPECT_EQ(wordFrom("", typeTestOf(byDefault, "Optional(Mat(Float, 2 : Int, 3 : Int, 2 : Int))")),
            0U);
}

TEST(SlangText, AUnionOfSeveralTypesIsNoneOfThem) {
  const std::string test = typeTestOf("UntaggedUnionType(%set)", "Int");
  EXPECT_EQ(wordFrom("let  %set : _ = TypeSet(Int, Float)", test), 0U);
  EXPECT_TRUE(outcomeOf(snapshotOf("let  %set : _ = TypeSet(Int)", test))
                  .starts_with("unsupported: a type test on UntaggedUnionType"));
}

TEST(SlangText, AnAnyValueStaysPackedOnceItIsAStruct) {
  const std::string types = R"(let  %word : _ = key
let  %flag : _ = key
let  %payload : _ = key
[export("AnyValue4")]
struct %Any : Type
{
field(%word, UInt)
}
struct %Held : Type
{
field(%flag, Bool)
}
struct %Tuple : Type
{
field(%payload, %Any)
})";
  const std::string body = R"(let  %isSet : Bool = intCast(%x)
let  %held : %Held = makeStruct(%isSet)
let  %tuple : %Tuple = makeStruct(%held)
let  %again : %Held = get_field(%tuple, %payload)
let  %wasSet : Bool = get_field(%again, %flag)
let  %result : UInt = intCast(%wasSet))";
  EXPECT_EQ(wordFrom(types, body, 5), 1U);
  EXPECT_EQ(wordFrom(types, body, 0), 0U);
}

TEST(SlangText, NamesWhatItDoesNotKnow) {
  EXPECT_EQ(outcomeOf(snapshotOf("", "let  %result : UInt = TraceRay(%x)")),
            "unsupported: the instruction TraceRay");
  // What nothing reaches is not even parsed.
  EXPECT_EQ(wordFrom("let  %unused : ((( = !", "let  %result : UInt = neg(%x)"), 0U - 5U);
}

TEST(SlangText, RefusesAnInitialiserThatMayRunAtAnyTimeAndWrites) {
  const auto outcome = [](const std::string& target) {
    return outcomeOf(snapshotOf(R"(global_var %count : Ptr(UInt);
func %next : Func(UInt)
{
block %1:
let  %local : Ptr(UInt) = var
store()" + target + R"(, 1 : UInt)
return_val(2 : UInt)
}
global_var %given : Ptr(UInt)
{
block %2:
let  %3 : UInt = call %next()
return_val(%3)
})",
                                "let  %result : UInt = load(%given)"));
  };
  EXPECT_EQ(outcome("%local"), "imported");
  EXPECT_EQ(outcome("%count"), "unsupported: a static whose initialiser has side effects");
}

TEST(SlangText, RefusesATagInABuffer) {
  std::string snapshot = snapshotOf("", "let  %result : UInt = neg(%x)");
  const std::string plain = "RWStructuredBuffer(UInt";
  snapshot.replace(snapshot.find(plain), plain.size(), "RWStructuredBuffer(SetTagType(Void)");
  EXPECT_EQ(outcomeOf(snapshot), "unsupported: SetTagType in a buffer in rwstructuredBufferStore");
}

TEST(SlangText, AnEmptyOptionalHasNoValueHoweverItIsMade) {
  for (const std::string maker : {"makeOptionalNone", "defaultConstruct"}) {
    const std::string none = "let  %none : Optional(UInt) = " + maker + "\n";
    EXPECT_EQ(wordFrom("", none + "let  %result : UInt = getOptionalValue(%none)"), 999U);
    EXPECT_EQ(wordFrom("", none + R"(let  %has : Bool = optionalHasValue(%none)
let  %result : UInt = intCast(%has))"),
              0U);
  }
}

TEST(SlangText, AnyValueRefinesThatOfAnEmptyOptional) {
  const Module none = import(snapshotOf("", R"(let  %none : Optional(UInt) = makeOptionalNone
let  %value : UInt = getOptionalValue(%none)
let  %low : UInt = and(%value, 1 : UInt)
let  %result : UInt = or(%low, 2 : UInt))"))
                          .module;
  const auto verdictOn = [&](const std::string& word) {
    const Module after =
        import(snapshotOf("", "let  %result : UInt = intCast(" + word + ")")).module;
    return oracle::Oracle().compare(none, after).verdict;
  };
  EXPECT_EQ(verdictOn("3 : UInt"), oracle::Verdict::Proved);
  EXPECT_EQ(verdictOn("1 : UInt"), oracle::Verdict::Mismatch);
}

TEST(SlangInvalid, ATableWithTwoEntriesForOneKey) {
  const auto outcome =
      [](const std::string& second) {
        return outcomeOf(snapshotOf(R"(let  %score : _ = key
witness_table %table : witness_table_t(Void)(Int)
{
witness_table_entry(%score,1 : UInt)
witness_table_entry(%score,)" + second + ")\n}",
                                    "let  %result : UInt = lookupWitness(%table, %score)"));
      };
  EXPECT_EQ(outcome("2 : UInt"), "invalid: a witness table has two different entries for score");
  EXPECT_EQ(outcome("1 : UInt"), "imported");
}

TEST(SlangInvalid, AFieldOfAPackedValue) {
  EXPECT_EQ(outcomeOf(snapshotOf("let  %inner : _ = key",
                                 R"(let  %packed : AnyValueType(4 : UInt) = packAnyValue(%x)
let  %result : UInt = get_field(%packed, %inner))")),
            "invalid: get_field takes the field inner of AnyValueType, which has no fields");
}

Imported withFloat(const std::string& printed, const ImportOptions& options = {}) {
  return import(snapshotOf("", "let  %result : UInt = bitCast(" + printed + " : Float)"), options);
}

TEST(SlangCaveats, APrintedFloatIsTheOneKnownValueThatPrintsSo) {
  const double above = 1 + 0x1p-23;
  EXPECT_EQ(outputOf(withFloat("1", {.knownFloats = {above, 2}}).module, {0}), Words{0x3f800001});
  EXPECT_EQ(outputOf(withFloat("1", {.knownFloats = {above, 1}}).module, {0}), Words{0x3f800000});
  EXPECT_EQ(floatsOf(withFloat("0.5").module), std::vector{0.5});
}

TEST(SlangCaveats, FloatsForbidAProofWhereTheyChangeOrTurnExact) {
  const Caveats one = withFloat("1").caveats;
  EXPECT_FALSE(doubtBetween(one, one)->forbidsProof);
  EXPECT_TRUE(doubtBetween(one, withFloat("2").caveats)->forbidsProof);
  EXPECT_TRUE(doubtBetween(one, {})->forbidsProof);
  EXPECT_EQ(doubtBetween(one, one)->kind, Doubt::Kind::PrintedFloats);
  EXPECT_FALSE(doubtBetween(withFloat("-0").caveats, {}));
}

TEST(SlangCaveats, BlurringLeavesOnlyWhatNoDigitsDecide) {
  Imported inexact = withFloat("1");
  blurFloats(inexact.module);
  EXPECT_EQ(outputOf(inexact.module, {0}), Words{999});
  Imported exact = withFloat("-0");
  blurFloats(exact.module);
  EXPECT_EQ(outputOf(exact.module, {0}), Words{0x80000000});
}

TEST(SlangCaveats, EnumsExcuseAFaultOnlyWhereTheirIdentityMatters) {
  const auto doubt = [](const std::string& other) {
    const std::string body = "let  %same : Bool = TypeEquals(Enum(Int), " + other +
                             ")\nlet  %result : UInt = intCast(%same)";
    return doubtBetween(import(snapshotOf("", body)).caveats, {});
  };
  EXPECT_EQ(doubt("Enum(Int)")->kind, Doubt::Kind::EnumsLookAlike);
  EXPECT_TRUE(doubt("Enum(Int)")->forbidsProof);
  EXPECT_FALSE(doubt("Int"));

  const std::string tagged = R"(generic %Tagged : Type
{
block %1(
param %E : Enum(Int)):
struct %S : Type;
return_val(%S)
})";
  const std::string instance = "specialize(%Tagged, 1 : Enum(Int))";
  EXPECT_FALSE(import(snapshotOf(tagged, typeTestOf(instance, instance))).caveats.enumsLookAlike);
}

TEST(SlangSameProgram, IgnoresNamesAndNothingElse) {
  const auto moduleOf = [](const std::string& name, const std::string& operation) {
    const std::string body =
        "let  " + name + " : UInt = " + operation + "\nlet  %result : UInt = sub(%x, " + name + ")";
    return import(snapshotOf("", body)).module;
  };
  const Module first = moduleOf("%a", "mul(%x, 3 : UInt)");
  EXPECT_TRUE(sameProgram(first, moduleOf("%b", "mul(%x, 3 : UInt)")));
  EXPECT_FALSE(sameProgram(first, moduleOf("%a", "mul(%x, 4 : UInt)")));
  EXPECT_FALSE(sameProgram(first, moduleOf("%a", "add(%x, 3 : UInt)")));
  EXPECT_FALSE(sameProgram(first, moduleOf("%a", "mul(%x, %x)")));
}

TEST(SlangLimits, StopDeepAndEndlessText) {
  std::string nested;
  for (int level = 0; level < 100'000; ++level) nested += "Array(";
  EXPECT_TRUE(outcomeOf(snapshotOf("", "let  %result : " + nested + " = Poison"))
                  .starts_with("error: it has more than 256 nested brackets"));

  const std::string endless = R"(generic %grow : Generic
{
block %1(
param %T : type_t):
func %f : Func(UInt)
{
block %2:
let  %3 : UInt = call specialize(%grow, Optional(%T))()
return_val(%3)
}
return_val(%f)
})";
  EXPECT_TRUE(outcomeOf(snapshotOf(endless, "let  %result : UInt = call specialize(%grow, Int)()"))
                  .starts_with("unsupported: definitions or calls nested too deeply"));
  EXPECT_EQ(outcomeOf("}\n"), "error: a brace that closes nothing");
  EXPECT_EQ(outcomeOf(""), "unsupported: a snapshot with no entry point");
}

} // namespace
} // namespace passproof::ir::slang
