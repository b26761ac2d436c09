#!/usr/bin/env bash
# Builds the engine targets for ClusterFuzzLite and OSS-Fuzz.
set -euo pipefail
: "${CXX:?}" "${LIB_FUZZING_ENGINE:?}" "${OUT:?}"
# A service runs a copy of this at the top of the source tree.
[[ -d .clusterfuzzlite ]] || cd -- "$(dirname -- "$0")/.."
build=${WORK:-$PWD/build}/fuzzing-service

# The packaged libraries use libstdc++, which cannot be mixed with libc++. The engines bring their own.
flags=${CXXFLAGS-}
flags=${flags//-stdlib=libc++/}
# Install rules would send the spirv-opt helper to another folder for its libraries.
# There is no C to compile, but CMake reads $CC and $CFLAGS should that change.
# shellcheck disable=SC2016 # $ORIGIN is for the loader.
cmake -S . -B "$build" -G Ninja -DCMAKE_CXX_COMPILER="$CXX" -DCMAKE_CXX_FLAGS="$flags" \
  -DCMAKE_UNITY_BUILD=ON -DPASSPROOF_TESTS=OFF -DPASSPROOF_SANITIZE=OFF -DPASSPROOF_INSTALL=OFF \
  -DPASSPROOF_FUZZING_ENGINE="$LIB_FUZZING_ENGINE" \
  -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON -DCMAKE_INSTALL_RPATH='$ORIGIN/lib' \
  -DCMAKE_EXE_LINKER_FLAGS="${LDFLAGS-} -Wl,--disable-new-dtags"
cmake --build "$build" --target service-targets -j "$(nproc)"

zip_seeds() {
  rm -f "$1"
  find "${@:2}" -type f | sort | zip -q "$1" -@
}

# Whether a target gets through an input, with the option that a service's runner sets.
runs() {
  (cd "$build" && UBSAN_OPTIONS=silence_unsigned_overflow=1 "$@") &>/dev/null
}

mkdir -p "$OUT/lib" "$build/spirv-seeds"
for text in corpus/spirv/*/before.spvasm corpus/stages/*.spvasm; do
  spirv-as --target-env vulkan1.1 "$text" -o "$build/spirv-seeds/${text//\//-}.spv"
done
# The spirv-opt targets reduce a fault with this, to tell whether it is known.
cp "$build/bin/passproof-spirv-opt" "$OUT/"
for program in "$build"/bin/fuzz_*; do
  name=${program##*/}
  cp "$program" "$OUT/"
  [[ -x $program ]] || continue
  # The machines that run the targets have the C library and little else.
  ldd "$program" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|resolv)\.so/ { print $3 }' |
    xargs -r cp -L -t "$OUT/lib"
  length=8192
  case $name in
    fuzz_text_reader) seeds=(tests/passes/cases tests/spirv/programs) ;;
    fuzz_spirv_reader) seeds=("$build/spirv-seeds") ;;
    fuzz_slang_reader) seeds=(tests/slang/dumps) length=131072 ;;
    *)
      cp corpus/engine/known-faults "$OUT/$name.known"
      # A seed that crashes this release of SPIRV-Tools would end every run at its start.
      seeds=()
      for seed in "$PWD"/corpus/engine/seeds/*; do
        if [[ $name != fuzz_spirv_opt_* ]] || runs "$OUT/$name" "$seed"; then
          seeds+=("${seed#"$PWD"/}")
        else
          echo "$name stops on $seed, which is left out of its seeds" >&2
        fi
      done
      ((${#seeds[@]})) || exit 1
      ;;
  esac
  printf '[libfuzzer]\nmax_len = %s\nentropic_scale_per_exec_time = 1\n' "$length" \
    >"$OUT/$name.options"
  zip_seeds "$OUT/${name}_seed_corpus.zip" "${seeds[@]}"
done
