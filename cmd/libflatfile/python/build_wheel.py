#!/usr/bin/env python3
"""Build the wheel of the Python package flatsift for this machine, and print its path.

It holds the extension and the command, and needs Go and a C compiler to build.
The format is https://packaging.python.org/en/latest/specifications/binary-distribution-format/.
"""

import argparse
import base64
import hashlib
import os
import pathlib
import re
import stat
import subprocess
import sys
import sysconfig
import tempfile
import zipfile

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parents[2]

sys.dont_write_bytecode = True
import flatsift  # the package beside this file, which knows the library's name

METADATA = """\
Metadata-Version: 2.1
Name: flatsift
Version: {version}
Summary: Query, check and load flat files that are almost right, in SQLite
License: MIT
Requires-Python: >=3.8
Description-Content-Type: text/markdown

{description}"""

WHEEL = """\
Wheel-Version: 1.0
Generator: flatsift
Root-Is-Purelib: false
Tag: {tag}
"""


def go(*arguments, **environment):
    """Run go in the checkout, and return what it prints."""
    return subprocess.check_output(["go", *arguments], cwd=ROOT, env={**os.environ, **environment}, text=True)


def version_of(command):
    """Return the version that Go gave a program, as Python spells versions."""
    stamp = re.search(r"^\tmod\t\S+\tv(\S+)", go("version", "-m", command), re.MULTILINE)
    if not stamp:
        return "0.0.0.dev0"
    release, _, rest = stamp[1].replace("+", "-").partition("-")
    if not rest:
        return release
    return f"{release}.dev0+{rest.replace('-', '.')}"


def platform_tag():
    """Return the tag of this machine. Go builds for one processor, even under a universal Python."""
    platform = sysconfig.get_platform()
    if sys.platform == "darwin":
        processor = {"amd64": "x86_64", "arm64": "arm64"}[go("env", "GOARCH").strip()]
        platform = f"macosx_12_0_{processor}"
    return re.sub(r"[-.]", "_", platform)


def record_line(name, content):
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def write_wheel(folder, library, command):
    version = version_of(command)
    tag = f"py3-none-{platform_tag()}"
    info = f"flatsift-{version}.dist-info"
    script = f"flatsift-{version}.data/scripts/{command.name}"  # pip puts it on the path
    description = (ROOT / "docs" / "extension.md").read_text(encoding="utf-8")
    files = {
        "flatsift/__init__.py": (HERE / "flatsift" / "__init__.py").read_bytes(),
        "flatsift/py.typed": b"",
        f"flatsift/{library.name}": library.read_bytes(),
        script: command.read_bytes(),
        f"{info}/LICENSE": (ROOT / "LICENSE").read_bytes(),
        f"{info}/METADATA": METADATA.format(version=version, description=description).encode(),
        f"{info}/WHEEL": WHEEL.format(tag=tag).encode(),
    }
    record = "".join(record_line(name, content) for name, content in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    folder.mkdir(parents=True, exist_ok=True)
    wheel = folder / f"flatsift-{version}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            permissions = 0o755 if name == script else 0o644
            entry.external_attr = (stat.S_IFREG | permissions) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", nargs="?", type=pathlib.Path, default=pathlib.Path("dist"), help="where it goes (dist)")
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as scratch:
        library = pathlib.Path(scratch, pathlib.Path(flatsift.path()).name)
        command = pathlib.Path(scratch, "flatsift" + go("env", "GOEXE").strip())
        go("build", "-ldflags=-s", "-buildmode=c-shared", "-o", library, "./cmd/libflatfile", CGO_ENABLED="1")
        go("build", "-ldflags=-s", "-o", command, "./cmd/flatsift", CGO_ENABLED="0")
        print(write_wheel(folder, library, command))


if __name__ == "__main__":
    main()
