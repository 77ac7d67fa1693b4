"""The manual's links hold, and its reference agrees with the program."""

import re
import runpy
import shutil

from eccgen import api
from eccgen.plan.choices import CHOICES
from tests.tools import REPOSITORY, require_tool

PAGES = [*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/**/*.md")]


def page(name):
    return (REPOSITORY / "docs/reference" / name).read_text(encoding="utf-8")


def block(name, language):
    return re.search(rf"(?s)```{language}\n(.*?)```", page(name))[1]


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(path):
    found = re.findall(r"\]\(([^)#]*)#?([^)]*)\)", path.read_text(encoding="utf-8"))
    return [((path.parent / name).resolve() if name else path, anchor) for name, anchor in found if ":" not in name]


def test_every_link_leads_somewhere():
    broken = [
        f"{source.name}: {path.name}#{anchor}"
        for source in PAGES
        for path, anchor in links(source)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    linked = {path for path, _ in links(REPOSITORY / "README.md")}
    assert set(PAGES) - linked == {REPOSITORY / "README.md"}


def test_the_reference_is_what_the_program_says():
    for path, text in runpy.run_path(str(REPOSITORY / "ci/reference.py"))["pages"]().items():
        assert path.read_text(encoding="utf-8") == text, "run python ci/reference.py"


def test_every_choice_of_a_design_is_explained():
    assert [key for key in CHOICES if f"\n| `{key}` |" not in page("designs.md")] == []


def test_the_example_project_loads(tmp_path):
    shutil.copytree(REPOSITORY / "examples", tmp_path / "curves")
    (tmp_path / "eccgen.toml").write_text(block("projects.md", "toml"))
    assert [job.target.name for job in api.load_project(tmp_path)] == ["boot", "signer"]


def test_the_ci_snippets_install_what_a_full_check_needs():
    blocks = re.findall(r"(?s)```yaml\n(.*?)```", page("../guides/repository.md"))
    snippets = [text for text in blocks if "eccgen check" in text]
    assert len(snippets) == 2
    for snippet in snippets:
        assert re.search(r"apt-get install .*valgrind qemu-user", snippet)
        assert "pip install 'eccgen[zig] " in snippet
        assert re.search(r"eccgen check --cc \S+ --cflags", snippet)


def test_the_python_example_runs_and_its_calls_exist(tmp_path, monkeypatch, capsys):
    require_tool("cc", "gcc")
    monkeypatch.chdir(tmp_path)
    exec(block("python-api.md", "python"), {})
    assert "missing generated/boot.c" in capsys.readouterr().out
    assert set(re.findall(r"(?m)^\| `(\w+)", page("python-api.md"))) <= set(api.__all__)
