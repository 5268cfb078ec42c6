"""Gives a wheel the licences of the code that it carries, from Debian's packages, and refuses code that it must not."""

import hashlib
import platform
import re
import shutil
import subprocess
from pathlib import Path

#: Shared libraries by licence, with the one that we take where there is a choice. A package's copyright file cannot
#: tell, because it also covers tools and tests, which are often under the GPL.
LIBRARIES = {
    "Apache-2.0": "crypto draco Lerc ssl",
    "BSD-2-Clause": "openjph",
    "BSD-3-Clause": "assimp Iex IlmThread Imath OpenColorIO OpenEXR OpenEXRCore pystring sharpyuv webp webpdemux "
    "poly2tri zip zstd",
    "BSD-3-Clause WITH PCRE2-exception": "pcre2",
    "bzip2-1.0.6": "bz2",
    "FTL": "freetype",
    "GPL-2.0-or-later": "jbig",
    "GPL-3.0-or-later WITH GCC-exception-3.1": "atomic gomp",
    "HPND-sell-variant": "fontconfig",
    "IJG AND BSD-3-Clause AND Zlib": "jpeg",
    "LGPL-2.1-or-later": "blkid datrie exif fribidi gio glib gmodule gobject graphite2 mount pango pangoft2 thai",
    "libpng-2.0": "png16",
    "LicenseRef-public-domain-or-0BSD": "lzma",  # 0BSD from 5.6 on
    "libselinux-1.0": "selinux",
    "libtiff": "tiff",
    "MIT": "brotlicommon brotlidec brotlienc cpp-httplib deflate expat ffi fmt lcms2 meshoptimizer pugixml "
    "tinyobjloader yaml-cpp",
    "MIT-Modern-Variant": "harfbuzz",
    "Pixar": "osdCPU",
    "Zlib": "minizip",
}
#: Packages of headers, whose code is compiled into ours.
HEADERS = {
    "libcxxopts-dev": "MIT",
    "libfast-float-dev": "MIT",
    "libfmt-dev": "MIT",
    "libglm-dev": "MIT",
    "libstb-dev": "MIT",
    "libtinygltf-dev": "MIT",
    "libutfcpp-dev": "BSL-1.0",
    "libxxhash-dev": "BSD-2-Clause",
    "nlohmann-json3-dev": "MIT",
    "opencl-clhpp-headers": "Apache-2.0",
    "rapidjson-dev": "MIT",
}
DOCUMENTS = Path("/usr/share/doc")
COMMON_LICENCES = Path("/usr/share/common-licenses")
NOTICE = """\
ibl-render is under the MIT licence. This wheel also carries code from the packages below. Each has a folder here with
its copyright file, which covers its whole source and so may name licences of parts that are not carried. The texts that
those files refer to are in common-licenses. pybind11 is compiled in too.

The libraries in ibl_render.libs are the system's, changed only in the names and paths by which they are loaded, and
you may replace them. On {system}, `apt-get source SOURCE=VERSION` fetches the source of each.

This software is based in part on the work of the FreeType Team and of the Independent JPEG Group.

package, SOURCE=VERSION, licence
"""


class LicenceError(Exception):
    def __init__(self, name: str, cause: str) -> None:
        super().__init__(f"The wheel cannot carry {name}: {cause}. For one with no libraries, set IBL_BUNDLE=0")


def dpkg_query(*words: str) -> str:
    return subprocess.run(["dpkg-query", *words], capture_output=True, encoding="utf-8", check=False).stdout


def licence_of(library: Path) -> str:
    name = re.split(r"-\d|-[0-9a-f]{8}\.|\.", library.name)[0].removeprefix("lib")
    for licence, names in LIBRARIES.items():
        if name in names.split():
            if re.search(r"\bA?GPL-\S+(?!\S| WITH GCC-exception)", licence):
                raise LicenceError(library.name, f"it is under the {licence}")
            return licence
    raise LicenceError(library.name, f"its licence is not in {Path(__file__).name}")


def package_of(library: Path) -> str:
    """auditwheel names a copy after the original and the start of its SHA-256."""
    if parts := re.fullmatch(r"([^.]+)-([0-9a-f]{8})(\..+)", library.name):
        for package, file in re.findall(r"^([^\s:]+)\S*: (/.+)", dpkg_query("-S", f"*/{parts[1]}{parts[3]}"), re.M):
            if hashlib.sha256(Path(file).read_bytes()).hexdigest().startswith(parts[2]):
                return str(package)
    raise LicenceError(library.name, "it is from no package of the system, so there is no text of its licence")


def copy_text(source: Path, target: Path) -> None:
    if not source.is_file() or not source.stat().st_size:
        raise LicenceError(target.parent.name, f"the text of its licence, {source}, is missing")
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def copy_licence(package: str, folder: Path) -> None:
    copy = folder / package / "copyright"
    copy_text(DOCUMENTS / package / "copyright", copy)
    for name in re.findall(r"common-licenses/([\w.-]*\w)", copy.read_text(encoding="utf-8", errors="replace")):
        if (COMMON_LICENCES / name).exists():  # some files misspell one
            copy_text(COMMON_LICENCES / name, folder / COMMON_LICENCES.name / name)


def add_licences(dist_info: Path, libraries: list[Path], pybind11_licence: Path) -> None:
    """The wheel's metadata then names every licence and every text."""
    licences = {library: licence_of(library) for library in libraries}
    packages = HEADERS | {package_of(library): licence for library, licence in licences.items()}
    folder = dist_info / "licenses" / "bundled"
    copy_text(pybind11_licence, folder / "pybind11" / "LICENSE")
    notice = NOTICE.format(system=platform.freedesktop_os_release()["PRETTY_NAME"])
    for package, licence in sorted(packages.items()):
        copy_licence(package, folder)
        source = dpkg_query("--show", "--showformat=${source:Package}=${source:Version}\n", package).split()[0]
        notice += f"{package}, {source}, {licence}\n"
    (folder / "NOTICE").write_text(notice, encoding="utf-8")

    terms = {term for licence in ("MIT", "BSD-3-Clause", *packages.values()) for term in licence.split(" AND ")}
    fields = [f"License-Expression: {' AND '.join(sorted(terms))}"]
    fields += sorted(f"License-File: {file.relative_to(folder.parent)}" for file in folder.rglob("*") if file.is_file())
    metadata = dist_info / "METADATA"
    before, after = metadata.read_text(encoding="utf-8").split("License-Expression: MIT", 1)
    metadata.write_text(before + "\n".join(fields) + after, encoding="utf-8")
