"""Makes an installed Ringside self-contained, with what it needs from a conda environment.

Usage: gather.py ENVIRONMENT PREFIX
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

NEWEST_GLIBC = (2, 28)
OF_GLIBC = re.compile(r"(ld-linux-x86-64|lib(c|m|mvec|dl|rt|pthread|resolv|util))\.so\.\d+")
QT_PLUGINS = ["platforms/libqxcb.so", "platforms/libqoffscreen.so", "imageformats/libqjpeg.so"]
FONTS = ["Roboto-Regular", "Roboto-Medium", "Roboto-Bold", "DejaVuSans", "SourceCodePro-Regular"]
# Compiled into the programs, so no library's file stands for them.
BUILT_IN = [
    "cli11",
    "cppzmq",
    "libboost-headers",
    "libhwy",
    "nlohmann_json",
    "tomlplusplus",
    "utfcpp",
]
LICENCE_FILE = re.compile(r"share/licenses/|include/utf8\.h$")
# Packages that come without their licence's text. Roboto's own copyright is inside its files.
SAME_LICENCE = {"libfreetype6": "freetype", "font-ttf-roboto": "font-ttf-source-code-pro"}

Package = dict[str, Any]


def output(*words: str | Path) -> str:
    return subprocess.run(words, check=True, capture_output=True, text=True).stdout


class Bundle:
    def __init__(self, environment: Path, prefix: Path) -> None:
        self.environment = environment
        self.prefix = prefix
        self.carried = prefix / "lib/ringside/carried"
        self.taken: set[str] = set()

    def take(self, name: str, target: Path) -> Path:
        source = (self.environment / name).resolve(strict=True)
        self.taken.add(str(source.relative_to(self.environment)))
        target.parent.mkdir(parents=True, exist_ok=True)
        return Path(shutil.copyfile(source, target))

    def settle(self, binary: Path) -> None:
        """Carries its libraries, and lets it find them wherever the bundle lies."""
        versions = re.findall(r"Name: GLIBC_(\d+)\.(\d+)", output("readelf", "-V", binary))
        if any((int(major), int(minor)) > NEWEST_GLIBC for major, minor in versions):
            sys.exit(f"error: {binary} needs a newer glibc: pin an older build of its package")
        # Where a library would look for data in the environment, it looks in the host's /usr.
        here = os.fsencode(self.environment)
        binary.write_bytes(binary.read_bytes().replace(here, b"/usr".ljust(len(here), b"/")))
        output("strip", "--strip-unneeded", binary)
        # RUNPATH, unlike RPATH and LD_LIBRARY_PATH, reaches no hook and no maker's library.
        path = os.path.relpath(self.carried, binary.parent)
        output("patchelf", "--set-rpath", f"$ORIGIN:$ORIGIN/{path}", binary)
        for name in output("patchelf", "--print-needed", binary).split():
            known = (self.carried / name).exists() or (binary.parent / name).exists()
            if not known and not OF_GLIBC.fullmatch(name):
                self.settle(self.take(f"lib/{name}", self.carried / name))

    def add_console_parts(self) -> None:
        for name in QT_PLUGINS:
            self.settle(self.take(f"lib/qt6/plugins/{name}", self.carried / "qt" / name))
        plugins = os.path.relpath(self.carried / "qt", self.prefix / "bin")
        (self.prefix / "bin/qt.conf").write_text(f"[Paths]\nPlugins = {plugins}\n")
        shared = self.prefix / "share/ringside"
        for font in FONTS:
            self.take(f"fonts/{font}.ttf", shared / f"fonts/{font}.ttf")
        shutil.copy(Path(__file__).with_name("fonts.conf"), shared)

    def add_licences(self) -> None:
        folder = self.prefix / "share/doc/ringside/licences"
        records = sorted((self.environment / "conda-meta").glob("*.json"))
        packages = {each["name"]: each for each in map(json.loads, map(Path.read_text, records))}
        with (folder / "README.md").open("a") as index:
            for name, package in packages.items():
                if name in BUILT_IN or not self.taken.isdisjoint(package["files"]):
                    self.copy_licence(packages[SAME_LICENCE.get(name, name)], folder / name)
                    index.write(index_row(package))

    def copy_licence(self, package: Package, folder: Path) -> None:
        folder.mkdir()
        if (texts := info_of(package) / "licenses").is_dir():
            shutil.copytree(texts, folder, dirs_exist_ok=True)
        for name in filter(LICENCE_FILE.match, package["files"]):
            shutil.copy(self.environment / name, folder)
        if not any(folder.iterdir()):
            sys.exit(f"error: {folder.name} has no licence's text: say in gather.py where it is")


def info_of(package: Package) -> Path:
    return Path(package["extracted_package_dir"]) / "info"


def index_row(package: Package) -> str:
    """The package's own file also holds its recipe and patches."""
    info = info_of(package)
    recipes = [*info.glob("recipe/rendered_recipe.yaml"), *info.glob("recipe/meta.yaml")]
    text = "".join(recipe.read_text() for recipe in recipes)
    source = re.search(r"^[\s-]*(?:git_)?url:[\s-]*(\w+://\S+)", text, re.MULTILINE)
    facts = [package["name"], package["version"], package["license"]]
    facts += [source[1] if source else "see its recipe", package["url"]]
    return f"| {' | '.join(facts)} |\n"


def main(environment: str, prefix: str) -> None:
    bundle = Bundle(Path(environment).resolve(), Path(prefix).resolve())
    own = [*bundle.prefix.glob("bin/*"), *bundle.prefix.glob("lib/**/*.so*")]
    for binary in own:
        if not binary.is_symlink():
            bundle.settle(binary)
    bundle.add_console_parts()
    bundle.add_licences()


if __name__ == "__main__":
    main(*sys.argv[1:])
