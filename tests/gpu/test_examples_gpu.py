from harness import BUILD, run


def test_the_row_argmax_passes_under_its_promises():
    done = run("argmax", "--target", BUILD / "examples/row_argmax.so")
    assert done.code == 0, done
    passed = done.having("pass")
    assert any("axes=" in result["id"] for result in passed)
    assert {(p["promises"]["stream"], p["promises"]["index"]) for p in passed} == {("own", "i32")}
