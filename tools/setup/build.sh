# shellcheck shell=bash
# Configures and builds the checkout in build/. All that is printed goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build
# shellcheck source=tools/setup/packages.sh
source "$root/tools/setup/packages.sh"
# shellcheck source=tools/setup/denoiser.sh
source "$root/tools/setup/denoiser.sh"

is_configured() {
    [[ -f $build/build.ninja || -f $build/Makefile ]]
}

explain_requirements() {
    cat >&2 <<END

ibl-render needs a C++20 compiler, CMake 3.22, OpenEXR 3 and an OpenCL driver (PoCL serves for a CPU).
Install your system's equivalents of these Debian packages, and try again:
    ${build_packages[*]}
The tests also need:
    ${test_packages[*]}
END
}

# configure [CMAKE_OPTION...]: a folder that is already configured keeps its generator and its other settings.
configure() {
    local options=(-S "$root" -B "$build" --log-level=WARNING "$@")
    if [[ ! -f $build/CMakeCache.txt ]]; then
        if command -v ninja >/dev/null; then options+=(-G Ninja); fi
        if command -v ccache >/dev/null; then options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
    fi
    cmake "${options[@]}" >&2 && return 0
    explain_requirements
    return 1
}

# compile TARGET: takes turns with others, because scripts start many renders at once.
compile() {
    local command=(cmake --build "$build" --target "$1" --parallel "$(cores)")
    if command -v flock >/dev/null; then command=(flock --close "$build" "${command[@]}"); fi
    "${command[@]}" </dev/null >&2
}

cores() {
    nproc 2>/dev/null || getconf _NPROCESSORS_ONLN
}
