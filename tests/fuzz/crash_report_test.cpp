#include <gtest/gtest.h>

#include "passproof/fuzz/compilers/crash_report.h"
#include "passproof/fuzz/compilers/slangc/slang_output.h"

namespace passproof::fuzz {
namespace {

TEST(CrashReport, EachRuntimesReportIsKnownUnlessTheProgramHoldsItsWords) {
  for (const std::string line :
       {"opt: /my src/fold.cpp:12: void f(T) [with T = int]: Assertion `x && \"y\"' failed.",
        "Assertion failed: x (fold.cpp: f: 12)", "fold.cpp:12: assertion failed: x",
        "fold.cpp:12:3: runtime error: shift exponent 40 is too large",
        "terminate called after throwing an instance of 'std::out_of_range'",
        "SUMMARY: AddressSanitizer: heap-use-after-free", "==12==ERROR: AddressSanitizer: SEGV",
        "thread 'main' panicked at src/main.rs:2:5:", "Traceback (most recent call last):"}) {
    EXPECT_EQ(reportOfCrash("chatter\n" + line + "\nmore\n", "an Assertion about SUMMARY: "), line);
    EXPECT_EQ(reportOfCrash("error: OpName %1 \"\n" + line + "\n\"\n", "\n" + line + "\n"), "");
    EXPECT_EQ(reportOfCrash("  3 | // " + line + "\n"), "");
    EXPECT_EQ(reportOfCrash("a.glsl:3: error: " + line + "\n"), "");
  }
}

TEST(CrashReport, ARealSanitizerIsKnownEvenIfTheProgramSpeaksOfOne) {
  const std::string summary = "SUMMARY: AddressSanitizer: SEGV";
  EXPECT_EQ(reportOfCrash("==7==ERROR: AddressSanitizer: SEGV\n" + summary, summary),
            "==7==ERROR: AddressSanitizer: SEGV");
}

TEST(CrashReport, OnlyTheCodeInAHeadingOfSlangsMakesAnInternalError) {
  const std::string ordinary = "error[E30015]: undefined identifier 'warning'\n";
  for (const std::string before :
       {"", "warning[E1]: w\n --> error 99997: a.slang:1:1\n  |\n1 | x\n  | ^ y\n--'\n",
        "warning[E1]: w\n --> a.slang:1:1\n  |\n1 | x\n  | ^ y\nerror[E99997]: boom\n--'\n",
        "a.slang(1): warning 1: error 99997: boom\ninternal compiler error\n^~~\n"}) {
    EXPECT_EQ(firstErrorIn(before + ordinary).value().verdict, oracle::Verdict::Rejected) << before;
  }
  for (const char* internal :
       {"error[E99997]: boom\n", "internal error[E99999]: boom\n", "(0): error 99998: boom\n",
        "a.slang(3): internal error 99999: boom\n", "\x1b[31merror\x1b[0m[E99997]: boom\n",
        "E99997\terror\t\t0\t0\t0\t0\tboom\n"}) {
    EXPECT_EQ(firstErrorIn(internal).value().verdict, oracle::Verdict::Crash) << internal;
  }
}

} // namespace
} // namespace passproof::fuzz
