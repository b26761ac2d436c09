#include "passproof/fuzz/findings/signature.h"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "passproof/fuzz/compilers/registry.h"
#include "passproof/fuzz/languages/language.h"
#include "passproof/fuzz/support/text.h"
#include "passproof/ir/error.h"

namespace passproof::fuzz {
namespace {

std::string plainPassOf(const Signature& signature) {
  const auto plain = adapterNamed(signature.compiler).plainPassName;
  return plain != nullptr ? plain(signature.pass) : signature.pass;
}

/// Empty if the language cannot say the program.
Rewrite featuresAs(Format format, const Program& program) try {
  return languageOf(format).features(inLanguageOf(format, program));
} catch (const ir::Error&) {
  return {};
}

Rewrite rewriteOfFault(const Result& fault) {
  const Format taken = adapterOf(fault).format;
  if (fault.original && needsItsCompiler(taken)) return featuresAs(taken, *fault.original);
  if (!fault.before) return {};
  Rewrite rewrite = rewriteOf(*fault.before, fault.after);
  if (const auto sharpen = adapterOf(fault).sharpen) sharpen(fault, rewrite);
  if (std::string subject = subjectOf(fault); !subject.empty()) {
    rewrite.needs.insert(std::move(subject));
  }
  // Little else tells two mistakes apart where a pass has rebuilt a whole loop.
  if (rewrite.from == WordSet{"loop"} && kindOf(fault) == FaultKind::WrongResult) {
    rewrite.needs.emplace(fault.verdict() == oracle::Verdict::NewUb ? "ub" : "output");
  }
  return rewrite;
}

} // namespace

Signature signatureOf(const Result& fault) {
  const FaultKind kind = kindOf(fault);
  return {.compiler = fault.compiler ? fault.compiler->name : "",
          .pass = fault.pass,
          .kind = kind,
          .symptom = symptomOf(fault),
          .hasStack =
              kind == FaultKind::Crash && (!stackIn(fault.log).empty() || isInternalError(fault)),
          .rewrite = rewriteOfFault(fault)};
}

bool needsRewrite(const Signature& signature) {
  // An assertion that names its place is as good as a stack. A bare signal or exception is not.
  return signature.kind != FaultKind::Crash ||
         (!signature.hasStack && !contains(signature.symptom, ".cpp:"));
}

bool haveOneSymptom(const Signature& one, const Signature& other) {
  return one.compiler == other.compiler && one.kind == other.kind && one.symptom == other.symptom;
}

bool explains(const Signature& known, const Signature& hit) {
  return haveOneSymptom(known, hit) && (!needsRewrite(hit) || explains(known.rewrite, hit.rewrite));
}

bool areAkin(const Signature& one, const Signature& other) {
  if (!haveOneSymptom(one, other)) return false;
  // A validator's complaint says more than whatever holds the malformed part in place.
  const bool complaintTells = one.kind == FaultKind::Invalid &&
                              !(one.rewrite.isArithmetic() && other.rewrite.isArithmetic());
  return !needsRewrite(one) || complaintTells || areAkin(one.rewrite, other.rewrite);
}

std::string bucketOf(const Signature& signature) {
  // How far a bridge reaches depends on the program, so only its start tells.
  const std::size_t comma = signature.pass.find(',');
  const std::string pass =
      comma == std::string::npos ? plainPassOf(signature) : signature.pass.substr(0, comma + 1);
  return fmt::format("{}\n{}\n{}\n{}", signature.compiler, signature.hasStack ? "" : pass,
                     static_cast<int>(signature.kind), signature.symptom);
}

std::string idOf(const Signature& signature) {
  std::string text = bucketOf(signature);
  if (needsRewrite(signature)) text += describe(signature.rewrite);
  std::uint32_t hash = 2166136261U; // FNV-1a, which is the same on every machine.
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 16777619U;
  // The compiler chose this name, and it becomes a folder's.
  std::string name = plainPassOf(signature).substr(0, 48);
  for (char& letter : name) {
    if (std::isalnum(static_cast<unsigned char>(letter)) == 0) letter = '-';
  }
  if (name.empty() || name[0] == '-') name.insert(0, "fault");
  return fmt::format("{}-{:04x}", name, (hash ^ hash >> 16U) & 0xffffU);
}

} // namespace passproof::fuzz
