# shellcheck shell=bash
# What the project needs, by Debian's and Ubuntu's names, and how it is installed.
# shellcheck disable=SC2034  # the lists are for the scripts that source this file

build_packages=(
    g++ cmake ninja-build
    ocl-icd-opencl-dev opencl-clhpp-headers
    libopenexr-dev libtinygltf-dev libstb-dev zlib1g-dev libdeflate-dev libtinyobjloader-dev libwebp-dev
    libdraco-dev libmeshoptimizer-dev libtiff-dev libexif-dev libpng-dev libopencolorio-dev liblcms2-dev libjpeg-dev
    libassimp-dev libzip-dev libosd-dev
    libcpp-httplib-dev libexpat1-dev pkgconf libpango1.0-dev fonts-dejavu-core fonts-droid-fallback
    libfmt-dev libglm-dev libcxxopts-dev libxxhash-dev nlohmann-json3-dev rapidjson-dev libfast-float-dev libutfcpp-dev
)
packaging_packages=(dpkg-dev file)
test_packages=(doctest-dev libtinyexr-dev python3-numpy python3-openimageio python3-jsonschema openimageio-tools ffmpeg)
test_packages+=(python3-dev pybind11-dev python3-pytest python3-distributed) # for the Python package
test_packages+=("${packaging_packages[@]}" groff-base zsh) # for what is installed
# For the tests of the HTML report and the viewer. Ubuntu has Chromium only as a snap, so there they are skipped.
if grep -qsx 'ID=debian' /etc/os-release; then
    test_packages+=(chromium chromium-driver python3-selenium)
fi
test_packages+=(parallel slurmctld slurmd slurm-client munge iproute2) # for the recipes in tools/farm
# Clang before 16 cannot parse libstdc++'s ranges, and Debian 12's default is 14. Debian 13 has neither 16 nor Oclgrind.
llvm=19
if grep -qsxE 'VERSION_CODENAME=(bookworm|noble)' /etc/os-release; then
    llvm=16
    test_packages+=(oclgrind)
fi
clang_tidy=${CLANG_TIDY:-clang-tidy-$llvm}
lint_packages=(git clang-format "$clang_tidy" shellcheck eslint node-typescript python3-venv libclblast-dev)
port_packages=(g++-mingw-w64-x86-64-posix wine wine64 doctest-dev "clang-$llvm" "libc++-$llvm-dev" "libc++abi-$llvm-dev")
fuzz_packages=("clang-$llvm" "libclang-rt-$llvm-dev" "llvm-$llvm" openimageio-tools)

has_opencl_driver() {
    [[ -n ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] || compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null
}

# PoCL makes the CPU an OpenCL device.
has_opencl_driver || build_packages+=(pocl-opencl-icd)

find_conda() {
    type -P micromamba || type -P mamba || type -P conda
}

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

# Prints those of the given packages that are not installed, one a line.
missing_packages() {
    local package installed
    installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null || true)
    for package in "$@"; do
        [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || echo "$package"
    done
}

apt_as_root() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@")
    ((EUID == 0)) || command=(sudo "${command[@]}")
    "${command[@]}" </dev/null >&2
}

# Installs those of the given packages that are missing. A system without apt is left as it is.
install_packages() {
    has_apt || return 0
    local missing
    read -r -d '' -a missing < <(missing_packages "$@") || true
    ((${#missing[@]})) || return 0

    echo "Installing ${missing[*]}" >&2
    # One unreachable source fails the update, though the others may well have all that is needed.
    apt_as_root update || true
    apt_as_root install --yes --no-install-recommends "${missing[@]}" && return 0
    echo "Could not install them. As root, run: apt-get install ${missing[*]}" >&2
    return 1
}
