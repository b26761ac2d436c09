# shellcheck shell=bash
# The set-up that the other scripts share. It writes only to standard error, and leaves the working
# directory and standard input alone.

root=$(cd -- "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/.." && pwd)
# shellcheck disable=SC2034 # For the scripts that source this.
build=$root/build/default
export PATH=$root/.compilers/bin:$PATH
# Lets ccache, if it is installed, share objects between checkouts.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1

say() { printf '%s\n' "$*" >&2; }

# Installs those of these Debian packages that are missing, or says how to. On another system, CMake
# reports what it cannot find.
install_packages() {
  command -v dpkg-query >/dev/null || return 0
  local installed package missing=() become_root=()
  installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null) || true
  for package in "$@"; do
    [[ $'\n'$installed == *$'\n'"$package installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    # sudo may ask for a password only where someone can answer.
    if command -v sudo >/dev/null && { sudo -n true 2>/dev/null || { [[ -t 2 ]] && sudo -v; }; }; then
      become_root=(sudo)
    else
      say "Some packages are missing, and installing them takes root. Run this as root, then try again:"
      say "  apt-get update && apt-get install --no-install-recommends ${missing[*]}"
      return 2
    fi
  fi
  say "Installing ${missing[*]}"
  local apt=("${become_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq
    -o DPkg::Lock::Timeout=600)
  "${apt[@]}" update || say "Could not update the package lists; trying with those at hand."
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# Runs a command, with its output on standard error, while no other set-up of this checkout does.
# Its failure exits 2, so that it is never taken for a fault that passproof found.
exclusively() {
  mkdir -p "$root/build"
  local lock status
  exec {lock}>"$root/build/.lock"
  if ! flock -n "$lock"; then
    say "Waiting for another build of this checkout"
    flock "$lock"
  fi
  set +e
  (
    set -e
    "$@"
  ) </dev/null >&2 {lock}>&-
  status=$?
  set -e
  exec {lock}>&-
  ((status == 0)) || exit 2
}

configure() {
  local preset=$1
  # An interrupted first run leaves no build.ninja, and Ninja itself notices other changes.
  [[ $root/build/$preset/build.ninja -nt $root/CMakePresets.json ]] && return 0
  if command -v ccache >/dev/null; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi
  cmake -S "$root" --preset "$preset" --log-level WARNING >/dev/null
}

# Builds targets of a preset, in silence if there is nothing to do.
build_targets() {
  local preset=$1
  shift
  configure "$preset"
  ninja -C "$root/build/$preset" -j "$(nproc)" "$@" |
    sed -u -E '/^ninja: (Entering directory|no work to do)|Re-checking globbed directories/d'
}

install_build_packages() {
  install_packages clang-19 libclang-rt-19-dev lld-19 llvm-19 afl++ cmake ninja-build \
    libcli11-dev libdtl-dev libfmt-dev libicu-dev libpugixml-dev nlohmann-json3-dev libz3-dev \
    libgmock-dev libbenchmark-dev spirv-tools spirv-headers libvulkan-dev \
    spirv-cross glslang-tools "$@"
}

# Installs what is missing, and builds these targets. The pinned compilers are fetched meanwhile; if
# that fails it is not tried again until their version changes.
prepare() {
  install_build_packages
  local attempt=$root/build/.fetch-attempted
  if [[ ! $attempt -nt $root/scripts/fetch-compilers ]]; then
    {
      "$root/scripts/fetch-compilers" || say "Going on without it; scripts/fetch-compilers tries again."
      touch "$attempt"
    } &
  fi
  build_targets default "$@"
  wait
}

# The same, with the tools that only tests need.
prepare_tests() {
  install_build_packages python3 libvulkan1 mesa-vulkan-drivers
  prepare "$@"
}
