<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="passproof gate" tests="1" failures="1" errors="0" skipped="0">
  <testsuite name="corpus" tests="1" failures="1" errors="0" skipped="0">
    <testcase classname="passproof.corpus" name="sum.ir">
      <failure message="mismatch: add-to-sub changed the result (step 1 of 13)">mismatch: add-to-sub changed the result (step 1 of 13)
  input    buffer 0.0 = [0, 1]
  before   buffer 0.1 = [1]
  after    buffer 0.1 = [4294967295]
  detail   word 0 of buffer 0.1 is 1 before and 4294967295 after
  file     sum.ir
  steps    1 mismatch
  compiler builtin 0.1.0 (../bin/wrong-worker)
  repeat it: passproof repro findings/add-to-sub-8ffb --exe ../bin/wrong-worker</failure>
    </testcase>
  </testsuite>
</testsuites>
