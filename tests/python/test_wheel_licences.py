"""What a wheel may carry, tried on the system's own libraries. tools/check-wheel tests a whole wheel."""

import hashlib
import shutil
import sysconfig
from email import message_from_string
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("dpkg-query"), reason="only Debian's libraries are bundled")


@pytest.fixture
def licences(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "tools/python")
    return __import__("wheel_licences")


def bundled_name(soname):
    library = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH"), soname).resolve()
    return library.name.replace(".", f"-{hashlib.sha256(library.read_bytes()).hexdigest()[:8]}.", 1)


def carry(licences, *names):
    Path("METADATA").write_text("Name: x\nLicense-Expression: MIT\n\nThe description")
    Path("LICENSE").write_text("pybind11's")
    licences.add_licences(Path(), [Path(name) for name in names], Path("LICENSE"))
    return message_from_string(Path("METADATA").read_text())


def test_an_lgpl_library_brings_its_name_its_source_and_the_whole_text(licences):
    metadata = carry(licences, bundled_name("libexif.so"))
    assert "LGPL-2.1-or-later" in metadata["License-Expression"].split(" AND ")
    texts = "".join(Path("licenses", name).read_text() for name in metadata.get_all("License-File"))
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in texts and "Lutz M" in texts and ", libexif=0." in texts
    assert metadata.get_payload() == "The description"


def test_a_gpl_library_is_refused(licences):
    with pytest.raises(licences.LicenceError, match=r"libjbig.*under the GPL"):
        carry(licences, bundled_name("libjbig.so.0"))


def test_a_library_of_unknown_licence_is_refused(licences):
    with pytest.raises(licences.LicenceError, match=r"libreadline.*licence is not in"):
        carry(licences, "libreadline-01234567.so.8")


def test_a_library_with_no_text_is_refused(licences, monkeypatch):
    name = bundled_name("libexif.so")
    with pytest.raises(licences.LicenceError, match="from no package"):
        carry(licences, f"libexif-01234567.{name.split('.', 1)[1]}")
    monkeypatch.setattr(licences, "DOCUMENTS", Path("nowhere"))
    with pytest.raises(licences.LicenceError, match="copyright, is missing"):
        carry(licences, name)
