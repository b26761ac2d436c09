#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "passproof/oracle/tester/trial.h"

namespace passproof::oracle {

/// The longest buffer that an input usually gets.
inline constexpr std::uint64_t kLongestBuffer = 1U << 14U;

/// Makes the inputs that a pair is tested on. The same pair always gets the same ones.
class InputSource {
public:
  explicit InputSource(Trial& trial);

  /// Overwrites `input`. A tame one has small integers and ordinary floats, for programs that do
  /// not end, or are not defined, on most others.
  void next(Input& input, bool isTame);

  /// Changes one thing about an input: most often a size, a flag or an index, or one field of all
  /// the elements of a buffer. The result may need `Trial::fit`.
  void mutate(Input& input);

  /// Lengthens the buffers that a run found too short, for later inputs too. False if none was.
  bool lengthen(Input& input, const Observation& observation,
                std::uint64_t mostWords = kLongestBuffer);

  /// The integers that the programs compare something with, in rising order.
  [[nodiscard]] const std::vector<std::uint64_t>& comparedConstants() const { return compared_; }

  /// Whether the programs take no input at all.
  [[nodiscard]] bool isEmpty() const { return shapes_.empty(); }

private:
  enum class Style : std::uint8_t {
    Tame,
    Mixed,
    Small,
    Boundary,
    Constants,
    Random,
    Floats,
    Cancelling
  };

  struct Half {
    /// 0 if none does.
    std::uint8_t width = 0;
    bool isFloat = false;
  };

  /// A port of either program.
  struct Shape {
    std::string key;
    Port::Kind kind = Port::Kind::Buffer;
    std::uint32_t words = 0;
    std::uint32_t elementWords = 0;
    /// Of the unsized array at its end.
    std::uint32_t elements = 0;
    /// A writable buffer other than the first, which is probably only for results.
    bool isResult = false;
    /// Whether it is a push-constant or uniform block, which tends to hold sizes and strides.
    bool holdsSettings = false;
    /// For each half word up to the end of the first element, the scalar that starts there.
    std::vector<Half> halves;
  };

  static void markHalves(const Type& type, std::uint32_t first, bool isBuffer,
                         std::vector<Half>& halves);
  void addShape(const Port& port);
  void addConstants(const ir::Module& module);
  void tameBuiltin(const Shape& shape, std::vector<std::uint32_t>& words, bool isTame);
  std::uint32_t mutated(const Shape& shape, const std::vector<std::uint32_t>& words,
                        std::size_t at);
  void mutateSpec(const Shape& shape, Input& input);
  void fillSpec(const Shape& shape, Input& input);
  void fill(const Shape& shape, std::vector<std::uint32_t>& words, std::size_t length);
  std::uint64_t pickScalar(const Shape& shape, Half half,
                           const std::vector<std::uint32_t>& earlier);
  std::uint64_t pickInteger(const std::vector<std::uint32_t>& earlier);
  std::uint64_t pickAddress();
  std::uint64_t pickBoundary();
  std::uint64_t pickFloat(unsigned width);
  std::uint64_t pickCancelling(unsigned width);
  std::uint64_t random();
  std::uint32_t below(std::size_t bound);

  Trial& trial_;
  std::vector<Shape> shapes_;
  std::vector<std::uint64_t> integers_;
  /// Those of the integers that something is compared with.
  std::vector<std::uint64_t> compared_;
  std::vector<double> floats_;
  bool usesFloats_ = false;
  bool usesAddresses_ = false;
  /// Whether following the shapes is not enough to make a valid input.
  bool needsFitting_ = false;
  std::uint64_t state_ = 0;
  std::uint32_t made_ = 0;
  Style style_ = Style::Tame;
  /// A value that half of this input's words have.
  std::optional<std::uint64_t> theme_;
  /// Unless 0, a tame input has no setting that is 0, and most are this.
  std::uint32_t usualSetting_ = 0;
  std::uint32_t tameMade_ = 0;
  std::uint32_t boundariesUsed_ = 0;
  std::uint32_t constantsUsed_ = 0;
  std::uint64_t lastAddress_ = 0;
  double lastFloat_ = 1;
  /// Counts the floats of a `Cancelling` input, from another start in each.
  std::uint32_t turn_ = 0;
};

} // namespace passproof::oracle
