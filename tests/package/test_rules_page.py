import runpy


def test_the_page_of_rules_is_current(pytestconfig):
    tool = runpy.run_path(str(pytestconfig.rootpath / "tools" / "rules_page.py"))
    written = tool["PAGE"].read_text(encoding="utf-8")
    assert written == tool["page"](), "run `python tools/rules_page.py`"
