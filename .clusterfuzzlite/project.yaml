# For OSS-Fuzz, add homepage, main_repo and primary_contact.
language: c++
base_os_version: ubuntu-24-04
fuzzing_engines:
  - libfuzzer
  - afl
# Not memory: the packaged Z3, SPIRV-Tools and libstdc++ are not instrumented.
sanitizers:
  - address
  - undefined
