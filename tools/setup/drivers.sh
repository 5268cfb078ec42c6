# shellcheck shell=bash
# Installs OpenCL drivers side by side, each in a folder of its own, so that none changes the system's default device.
# shellcheck disable=SC2154  # build is set by the script that sources this file

drivers_folder=${IBL_DRIVERS:-$build/drivers}

# from_conda FOLDER PACKAGE
from_conda() {
    [[ -d $1/etc/OpenCL/vendors ]] && return 0
    local conda
    conda=$(find_conda) || { echo "$2 comes from conda-forge: install micromamba, mamba or conda." >&2 && return 1; }
    "$conda" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "$2" </dev/null >&2
}

# unpack_package FOLDER PACKAGE [APT_OPTION...] leaves the package's file in the folder too.
unpack_package() {
    mkdir -p "$1"
    (cd "$1" && apt-get -qq -o APT::Sandbox::User="$(id -un)" "${@:3}" download "$2" >&2 && dpkg-deb --extract "$2"_*.deb .)
}

install_rusticl() {
    [[ -f $1/rusticl.icd ]] && return 0
    apt_as_root update || true
    unpack_package "$1" mesa-opencl-icd || return 1
    apt_as_root satisfy --yes --no-install-recommends "$(dpkg-deb --field "$1"/mesa-opencl-icd_*.deb Depends)" || return 1
    find "$1" -name 'libRusticlOpenCL.so.1' >"$1/rusticl.icd"
}

# Prints the path of the compiler of NVIDIA's driver. Debian has it in non-free, for which the system's sources are left alone.
install_nvidia_compiler() {
    local folder=$drivers_folder/nvidia
    if ! compgen -G "$folder/*.deb" >/dev/null; then
        mkdir -p "$folder/lists/partial"
        apt_as_root update || true
        # shellcheck disable=SC2016  # apt expands these
        apt-get indextargets --format 'deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(REPO_URI) $(RELEASE) non-free' \
            'Label: Debian' | sort -u >"$folder/sources.list"
        local options=(-o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=- -o "Dir::State::Lists=$folder/lists"
            -o "Dir::Cache=$folder" -o "APT::Sandbox::User=$(id -un)")
        apt-get -qq "${options[@]}" update >&2 && unpack_package "$folder" libnvidia-nvvm4 "${options[@]}" || return 1
    fi
    find "$folder" -type f -name 'libnvidia-nvvm.so*' -print -quit
}

# use_driver NAME installs it, and makes it the only one that this shell's programs see.
use_driver() {
    local folder=$drivers_folder/$1
    case $1 in
    pocl)
        install_packages pocl-opencl-icd || return 1
        export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd
        ;;
    rusticl)
        install_rusticl "$folder" || return 1
        export OCL_ICD_VENDORS=$folder/rusticl.icd RUSTICL_ENABLE=llvmpipe
        ;;
    pocl-* | intel)
        from_conda "$folder" "$([[ $1 == intel ]] && echo intel-opencl-rt || echo "pocl-cpu=${1#pocl-}")" || return 1
        # They need a newer C++ runtime than some systems have.
        export OCL_ICD_VENDORS=$folder/etc/OpenCL/vendors LD_LIBRARY_PATH=$folder/lib
        ;;
    *) echo "There is no driver called $1." >&2 && return 1 ;;
    esac
    export IBL_CACHE_DIR=$drivers_folder/caches/$1 POCL_CACHE_DIR=$drivers_folder/caches/$1/pocl
    unset IBL_DEVICE
}
