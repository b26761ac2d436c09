#include "divide_by_shift.h"

#include <gmock/gmock.h>
#include <passproof/matchers.h>

using passproof::IsPreservedBy;
using passproof::IsProvablyRewrittenBy;

TEST(DivideByShift, RewritesUnsignedDivision) {
  EXPECT_THAT(R"(passproof-ir 1
    func @eighth(%x: u32) -> u32 [export] {
      %r: u32 = udiv %x, 8
      return %r
    })",
              IsProvablyRewrittenBy(divideByShift));
}

TEST(DivideByShift, PreservesSignedDivision) {
  EXPECT_THAT(R"(passproof-ir 1
    func @half(%x: u32) -> u32 [export] {
      %r: u32 = sdiv %x, 2
      return %r
    })",
              IsPreservedBy(divideByShift));
}
