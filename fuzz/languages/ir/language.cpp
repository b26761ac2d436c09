#include "passproof/fuzz/languages/language.h"
#include "passproof/fuzz/languages/ir/edits/form.h"
#include "passproof/fuzz/languages/ir/listing.h"
#include "passproof/ir/limits.h"
#include "passproof/ir/text.h"
#include "passproof/ir/verify.h"

namespace passproof::fuzz {
namespace {

using oracle::Verdict;

class IrLanguage final : public Language {
public:
  [[nodiscard]] std::string_view name() const override { return "IR"; }

  [[nodiscard]] std::optional<Format> recognise(std::string_view bytes,
                                                const std::string& /*path*/) const override {
    return ir::looksLikeIr(bytes) ? std::optional(Format::Ir) : std::nullopt;
  }

  [[nodiscard]] Reading read(const Program& program, const ReadRequest& request,
                             Rules& /*rules*/) const override {
    Verdict verdict = Verdict::Error;
    try {
      ir::Module module = ir::parse(program.bytes);
      verdict = Verdict::Invalid;
      ir::verify(module);
      return {.module = std::move(module), .valid = true};
    } catch (const ir::PastLimit& error) {
      return {.problem = {.verdict = Verdict::Error, .detail = error.describe(request.name)}};
    } catch (const ir::Error& error) {
      return {.problem = {.verdict = verdict, .detail = error.describe(request.name)}};
    }
  }

  [[nodiscard]] std::unique_ptr<Form> edits(const Program& program,
                                            bool /*keepsMeaning*/) const override {
    return makeIrForm(program);
  }

  /// All definitions and their members, but for blocks and parameters.
  [[nodiscard]] std::size_t length(const Program& program) const override {
    return makeIrForm(program)->size().instructions;
  }

  [[nodiscard]] std::optional<Listing> shape(const Program& program) const override {
    return listingOfIr(program);
  }

  [[nodiscard]] std::optional<Program> without(const Program& program,
                                               const std::set<std::string>& names) const override {
    return irWithout(program, names);
  }

  [[nodiscard]] Program from(const ir::Module& module) const override {
    return {Format::Ir, ir::print(module)};
  }
};

} // namespace

const Language& irLanguage() {
  static const IrLanguage language;
  return language;
}

} // namespace passproof::fuzz
