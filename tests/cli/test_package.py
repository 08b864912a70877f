"""assay as other projects get it: installed, as a .deb and through FetchContent."""

import json
import os
import re
import shutil

import pytest
from harness import BUILD, ROOT, SANITIZED, assay, run, write_table
from installing import call, make_repository, needs

pytestmark = pytest.mark.skipif(SANITIZED, reason="a sanitized build is not for installing")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved, to a path with a space."""
    folder = tmp_path_factory.mktemp("installed")
    call("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture
def examples(prefix, tmp_path):
    return shutil.copytree(prefix / "share/doc/assay/examples", tmp_path / "examples")


def test_it_runs_from_any_folder(prefix, tmp_path):
    arguments = ["run", "rng", "--target", "cpu", "--tier", "smoke"]
    assert "\nok 1 " in call(prefix / "bin/assay", *arguments, cwd=tmp_path).stdout


@needs("readelf")
def test_nothing_refers_to_the_checkout(prefix):
    home = prefix / "lib/assay"
    texts = [
        call("readelf", "-d", path).stdout.replace(str(prefix), "")
        for path in [prefix / "bin/assay", home / "assay-worker", *home.rglob("*.so")]
    ]
    texts += [path.read_text() for path in [*prefix.rglob("*.cmake"), *prefix.rglob("*.pc")]]
    assert not [text for text in texts if f"{ROOT}/" in text or f"{BUILD}/" in text]
    assert not [path for path in prefix.rglob("*") if path.is_symlink()]


def test_a_project_finds_the_package_and_its_tests_can_fail(prefix, examples):
    build = examples / "build"
    call("cmake", "-S", examples / "project", "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}")
    call("cmake", "--build", build)
    assert "0 tests failed out of 2" in call("ctest", "--test-dir", build).stdout
    assert (build / "assay-results/my_sum/sums/junit.xml").exists()

    source = examples / "sum_host.c"
    source.write_text(source.read_text().replace("double total", "float total"))
    call("cmake", "--build", build, "--clean-first")
    failed = call("ctest", "--test-dir", build, "-R", "sums", "--output-on-failure", code=8)
    assert "my-sum/reduce/sum/f32" in failed.stdout


@needs("pkg-config")
def test_pkg_config_finds_the_header_and_the_executable(prefix, examples):
    script = """eval "cc -shared -fPIC $(pkg-config --cflags assay) sum_host.c -o sum.so"
        eval "$(pkg-config --variable=assay assay)" run project/sums.yaml --target ./sum.so"""
    env = {"PKG_CONFIG_PATH": str(prefix / "share/pkgconfig")}
    assert "5 passed" in call("bash", "-ec", script, cwd=examples, env=env).stdout


def test_the_plugin_in_the_docs_gets_a_verdict(prefix, tmp_path, sums):
    page = (prefix / "share/doc/assay/docs/plugins.md").read_text()
    (tmp_path / "mine.c").write_text(page.split("```c\n")[1].split("```")[0])
    call(
        "cc", "-shared", "-fPIC", "-I", prefix / "include", "mine.c", "-o", "mine.so", cwd=tmp_path
    )
    done = call(prefix / "bin/assay", "run", sums, "--target", "./mine.so", cwd=tmp_path)
    assert "3 passed" in done.stdout


@needs("groff")
def test_the_man_page_has_every_option(prefix):
    page = call("groff", "-man", "-Tascii", "-P-cbou", "-ww", prefix / "share/man/man1/assay.1")
    assert page.stderr == ""
    for command in ("run", "bench", "history"):
        section = page.stdout.split(f"\nassay {command}\n")[1].split("\nassay ")[0]
        for option in re.findall(r"^  (--\S+)", assay(command, "--help").stdout, re.MULTILINE):
            assert re.search(rf"^ +{option}\b", section, re.MULTILINE), option


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("be", ["bench"]),
        ("run --ti", ["--tier", "--timeout"]),
        ("run --tier s", ["smoke", "standard"]),
        ("run --tier = f", ["full"]),
        ("run --target cpu rng-s", ["rng-sweep"]),
        ("bench --target nump", ["numpy"]),
        ("history a", ["add", "accept"]),
        ("run --out r", []),
    ],
)
def test_bash_completes(prefix, typed, offered):
    script = """source "$0"; COMP_WORDS=(assay "$@"); COMP_CWORD=$#
        _assay assay "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    completion = prefix / "share/bash-completion/completions/assay"
    assert call("bash", "-c", script, completion, *typed.split()).stdout.split() == offered


@needs("dpkg-deb", "dpkg-shlibdeps", "file")
def test_the_deb_runs_and_names_its_libraries(tmp_path, sums):
    quick = "CPACK_DEBIAN_COMPRESSION_TYPE=none"
    call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path, "-D", quick)
    [package] = tmp_path.glob("assay_*.deb")
    depends = call("dpkg-deb", "--field", package, "Depends").stdout
    assert "libmpfr" in depends and "cuda" not in depends and "curand" not in depends
    call("dpkg-deb", "--extract", package, tmp_path / "root")
    assert (tmp_path / "root/usr/share/man/man1/assay.1").exists()
    assert (
        "3 passed" in call(tmp_path / "root/usr/bin/assay", "run", sums, "--target", "cpu").stdout
    )


@needs("dpkg", "patchelf")
def test_the_bundle_builds_its_example_and_has_a_licence_for_all_that_it_carries(tmp_path):
    for name in ("assay", "cmake_install.cmake", "CMakeCache.txt", "cuda-build.txt"):
        if (BUILD / name).exists():
            (tmp_path / name).symlink_to(BUILD / name)
    assert call(ROOT / "scripts/bundle", tmp_path).stderr == ""
    bundle = tmp_path / "bundle/assay"
    build = tmp_path / "example"
    call("cmake", "-S", bundle / "examples/project", "-B", build, f"-DCMAKE_PREFIX_PATH={bundle}")
    call("cmake", "--build", build)
    assert "0 tests failed out of 1" in call("ctest", "--test-dir", build, "-R", "sums").stdout
    texts = {path.stem: path.read_text() for path in (bundle / "licences").glob("*.txt")}
    carried = [path.name.split(".")[0] for path in (bundle / "lib/assay/libraries").iterdir()]
    carried += ["libeigen", "librandom123"]
    if (BUILD / "cuda-build.txt").exists():
        carried += ["cuda", "cub", "thrust", "libcudacxx"]
    assert "libmpfr" in carried
    for name in carried:
        stem = re.sub(r"[-\d]+$", "", name)
        assert any(known.startswith(stem) and text for known, text in texts.items()), name


@needs("git")
@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_fetch_content(tmp_path):
    """Compiling assay once more takes a minute, so that is left to ASSAY_SLOW_TESTS=1."""
    origin, build = tmp_path / "origin", tmp_path / "build"
    make_repository(origin)

    url = f"-DFETCH_ASSAY_FROM={origin.as_uri()}"
    call("cmake", "-S", ROOT / "examples/project", "-B", build, url)
    call("cmake", "--build", build, "--target", "my_sum")
    listing = json.loads(call("ctest", "--test-dir", build, "--show-only=json-v1").stdout)
    assert [test["name"] for test in listing["tests"]] == ["my_sum/reduce", "my_sum/sums"]
    if os.environ.get("ASSAY_SLOW_TESTS") == "1":
        call("cmake", "--build", build)
        assert "0 tests failed out of 2" in call("ctest", "--test-dir", build).stdout


def test_a_plugin_built_against_the_first_header_still_works(tmp_path):
    frozen = ROOT / "tests/abi-1.0"
    plugin = tmp_path / "first.so"
    call("cc", "-std=c99", "-shared", "-fPIC", "-I", frozen, frozen / "plugin.c", "-o", plugin)
    table = write_table(
        tmp_path, "reduce", "{op: [sum, max], dtype: u32, size: [5, 999], init: 42}"
    )
    done = run(table, "--target", f"{plugin}:an=option")
    assert done.statuses == ["pass", "pass", "skip", "skip"], done
    assert done.header["targets"][0]["version"] == "1.0 with an=option"
    assert done.results[0]["promises"] == {"deterministic": "yes"}
    assert "only sums of u32" in done.results[-1]["reason"]
