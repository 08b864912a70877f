"""assay as pip installs it, in fresh virtual environments. These need the package index."""

import re
import sys
import zipfile

import pytest
from harness import BUILD, ROOT, SANITIZED
from installing import call, make_repository, needs

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitized build is not for installing")

TEST = """\
import assay

def test_mean():
    mean = lambda x: {}.mean(-1)
    assay.check(mean, "tensor.mean", framework="numpy", dtypes="f32", tier="smoke")
"""


def make_environment(folder):
    call(sys.executable, "-m", "venv", folder)
    return folder / "bin"


def use_as_a_newcomer_would(programs, folder):
    """With nothing on PATH, so with no compiler and no other Python."""
    bare = {"cwd": folder, "env": {"PATH": "", "PYTHONPATH": ""}}
    (folder / "test_right.py").write_text(TEST.format("x"))
    (folder / "test_wrong.py").write_text(TEST.format("(abs(x) if x.max() < 99 else x.oops)"))
    assert "= assay =" in call(programs / "pytest", "test_right.py", **bare).stdout
    failed = call(programs / "pytest", "test_wrong.py", code=1, **bare).stdout
    assert "lambda fails tensor.mean with" in failed and "shrunk:  {op: mean" in failed
    assert 'test_wrong.py", line 4' in failed

    call(programs / "python", "-c", "import assay_bridge", **bare)
    adapter = ROOT / "examples/sum_numpy.py"
    call(programs / "assay", "run", "--tier=smoke", "--target", adapter, **bare)


@needs("dpkg", "ldd")
def test_a_wheel_of_the_checkout_needs_nothing_else(tmp_path):
    programs = make_environment(tmp_path / "with space")
    built = f"--config-settings=cmake.define.ASSAY_BUILT={BUILD}"
    call(programs / "pip", "wheel", ROOT, "--no-deps", built, "--wheel-dir", tmp_path)
    [wheel] = tmp_path.glob("gpu_assay-*-py3-none-linux_*.whl")
    call(programs / "pip", "install", "--no-compile", wheel, "numpy", "pytest")
    use_as_a_newcomer_would(programs, tmp_path)
    call(programs / "assay", "run", "rng", "--tier=smoke", "--target=cpu")

    names = zipfile.ZipFile(wheel).namelist()
    assert "assay/py.typed" in names and "assay/prefix/licences/LGPL-3" in names
    assert any(name.startswith("assay/prefix/licences/libmpfr") for name in names)
    [prefix] = programs.parent.glob("lib/*/site-packages/assay/prefix")
    loaded = call("ldd", prefix / "bin/assay", *prefix.rglob("*.so")).stdout
    outside = set(re.findall(rf"(\S+)\.so\S* => (?!{re.escape(str(prefix))})", loaded))
    of_every_linux = {"libc", "libm", "libdl", "librt", "libpthread", "libstdc++", "libgcc_s"}
    assert {name for name in outside - of_every_linux if not name.startswith("libcu")} == set()


@needs("dpkg", "git")
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_a_git_url_is_compiled_and_installed(tmp_path):
    make_repository(tmp_path / "origin")
    programs = make_environment(tmp_path / "environment")
    # Unoptimised and without the bundled targets, it compiles in a fraction of the time.
    quick = {
        "CMAKE_ARGS": "-DASSAY_CUDA=OFF -DASSAY_PARTS=none",
        "SKBUILD_CMAKE_BUILD_TYPE": "Plain",
    }
    url = f"git+{(tmp_path / 'origin').as_uri()}"
    call(programs / "pip", "install", "--no-compile", url, "numpy", "pytest", env=quick)
    use_as_a_newcomer_would(programs, tmp_path)
