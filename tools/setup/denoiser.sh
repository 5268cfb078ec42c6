# shellcheck shell=bash
# Installs Intel Open Image Denoise beside the program. Debian has no package of it, so it comes from conda-forge.
# shellcheck disable=SC2154  # build is set by the script that sources this file

# Looks where the program does.
has_denoiser() {
    local library=libOpenImageDenoise.so.2
    [[ -n ${IBL_OIDN_LIBRARY:-} || -e $build/oidn/lib/$library ]] ||
        [[ $(PATH=$PATH:/sbin ldconfig -p 2>/dev/null) == *"$library "* ]]
}

# Never fails: the library is optional, and the program itself says how to get it.
install_denoiser() (
    # Another run may be halfway through installing it.
    if command -v flock >/dev/null; then exec 9<"$build" && flock 9; fi
    has_denoiser && return 0
    local conda
    conda=$(find_conda) || return 0

    echo "Installing Open Image Denoise in $build/oidn" >&2
    "$conda" create --yes --quiet --prefix "$build/oidn" --override-channels --channel conda-forge \
        'openimagedenoise=2' </dev/null >&2 || echo "Could not install Open Image Denoise." >&2
    # conda-forge's own TBB needs a newer C++ runtime than Debian 12 has.
    install_packages libtbb12 || true
)
