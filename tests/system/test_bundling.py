"""The step of scripts/bundle that makes it self-contained, on a small environment."""

import importlib.util
import json
import shutil
import subprocess

import pytest
from harness import ROOT

spec = importlib.util.spec_from_file_location("gather", ROOT / "scripts/bundling/gather.py")
gather = importlib.util.module_from_spec(spec)
spec.loader.exec_module(gather)


def compile_c(target, source, *flags):
    target.parent.mkdir(parents=True, exist_ok=True)
    command = ["cc", "-x", "c", "-", "-o", target, "-Wl,--no-as-needed", *flags]
    subprocess.run(command, input=source, text=True, check=True)
    return target


@pytest.fixture
def bundle(tmp_path):
    """With a module that needs libouter, which needs libinner and knows where it was built."""
    made = gather.Bundle(tmp_path / "environment", tmp_path / "prefix")
    lib = made.environment / "lib"
    shared = ["-shared", "-nostdlib", f"-L{lib}", f"-Wl,-rpath,{lib}"]
    compile_c(lib / "libinner.so", "", *shared)
    compile_c(lib / "libouter.so", f'char plugins[] = "{lib}/plugins";', *shared, "-linner")
    made.settle(compile_c(made.prefix / "lib/ringside/module.so", "", *shared, "-louter"))
    return made


def test_a_moved_bundle_finds_all_it_needs_and_names_no_folder_of_its_builder(bundle, tmp_path):
    shutil.rmtree(bundle.environment)
    moved = bundle.prefix.rename(tmp_path / "any where")
    found = gather.output("ldd", moved / "lib/ringside/module.so")
    assert found.count(f"=> {moved}/") == 2
    assert not any(bytes(tmp_path) in each.read_bytes() for each in moved.rglob("*.so"))


def test_what_needs_a_newer_glibc_is_refused(bundle):
    program = compile_c(bundle.prefix / "bin/program", "int main() {}")
    with pytest.raises(SystemExit, match="needs a newer glibc"):
        bundle.settle(program)


def test_each_carried_package_has_its_licence_or_there_is_no_bundle(bundle, tmp_path):
    records = bundle.environment / "conda-meta"
    licences = bundle.prefix / "share/doc/ringside/licences"
    for folder in (records, licences, tmp_path / "inner/info/licenses"):
        folder.mkdir(parents=True)
    (tmp_path / "inner/info/licenses/COPYING").write_text("free")
    for name in ("absent", "inner", "outer"):
        record = {"name": name, "version": "1", "license": "MIT", "url": f"{name}.conda"}
        record |= {"files": [f"lib/lib{name}.so"], "extracted_package_dir": str(tmp_path / name)}
        (records / f"{name}.json").write_text(json.dumps(record))
    with pytest.raises(SystemExit, match="outer has no licence"):
        bundle.add_licences()
    assert (licences / "inner/COPYING").read_text() == "free"
    assert (licences / "README.md").read_text().startswith("| inner | 1 | MIT |")
