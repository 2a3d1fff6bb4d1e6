"""Each lesson agrees with the source that it points to, with the solutions, and with its page."""

import ast
import re

import pytest
from matplotlib.mathtext import MathTextParser
from PIL import Image

from minidr.lesson import plain_formula

from . import LESSONS, ROOT

lessons = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)


def definitions(path):
    nodes = ast.parse(path.read_text("utf-8")).body
    return {node.name: node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}


def formulas(lesson):
    return re.findall(r"\$\$?(.+?)\$\$?", lesson.read_text("utf-8"))


@lessons
def test_a_lesson_opens_with_its_number_and_its_aims_and_leads_to_the_next(lesson):
    text, number, place = lesson.read_text("utf-8"), int(lesson.name[:2]), LESSONS.index(lesson)
    assert re.match(
        rf"# %% \[markdown]\n# # {number}\. .*\n#\n# After this lesson you will be able to:", text
    )
    following = [later.name for later in LESSONS[place + 1 : place + 2]]
    assert re.findall(r"# Next:[\s#]+\[.*]\((.*?)\)", text) == following


@lessons
def test_every_formula_can_be_read_in_a_terminal_and_survives_markdown(lesson):
    assert all(line.count("$") % 2 == 0 for line in lesson.read_text("utf-8").splitlines())
    for formula in formulas(lesson):
        assert not re.search(r"\\[^a-zA-Z]|\*", formula), (
            "Markdown would take this for an escape, or for emphasis"
        )
        plain = plain_formula(formula)
        leftovers = set(re.findall(r"\\([a-zA-Z]+)", formula)) & set(re.findall("[a-zA-Z]+", plain))
        assert leftovers <= {"cos", "sin", "tan", "tanh", "exp", "log", "max"}, plain
        assert not re.search(r"[\\_^{}]", plain), plain
        for small in re.findall(r"[_^](?:\{.*?\}|\w)", formula):
            assert not any(letter.isascii() for letter in plain_formula(small)), (
                f"Unicode cannot show {small}"
            )


@pytest.mark.slow
@lessons
def test_every_formula_is_valid_latex(lesson):
    for formula in formulas(lesson):
        # matplotlib knows these two symbols by other names.
        formula = re.sub(r"\\[lr]Vert", r"\\Vert", formula).replace(r"\le ", r"\leq ")
        assert MathTextParser("path").parse(f"${formula}$").width > 0


def test_commonmark_leaves_every_formula_on_the_pages_whole():
    """Two underscores can pair up as emphasis, within one formula or between two."""
    parser = pytest.importorskip("markdown_it").MarkdownIt("commonmark").enable("table")

    def broken(page):
        for paragraph in parser.parse(page):
            texts = [token.content for token in paragraph.children or [] if token.type == "text"]
            prose = re.sub(r"`.*?`", "", paragraph.content) if paragraph.type == "inline" else ""
            for formula in re.findall(r"\$\$?.+?\$\$?", prose):
                if not any(formula in text for text in texts):
                    yield formula

    assert list(broken(r"So $\text{a}_{j} G_{j}$, but $x_1$.")) == [r"$\text{a}_{j} G_{j}$"]
    for page in ROOT.glob("docs/course/**/*.md"):
        assert list(broken(page.read_text("utf-8"))) == [], page.name


@lessons
def test_every_figure_is_described_in_a_sentence(lesson):
    page = (ROOT / "docs/course" / f"{lesson.stem}.md").read_text("utf-8")
    for description in re.findall(r"!\[(.*)\]\(", page):
        assert len(description.split()) > 5 and description.endswith(".")


def test_the_glossary_has_the_terms_in_italics_and_names_a_lesson_that_explains_each():
    def singular(term):
        return term.lower().removeprefix("first ").removesuffix("s")

    glossary = (ROOT / "docs/course/glossary.md").read_text("utf-8")
    listed = {
        (singular(term), page) for term, page in re.findall(r"(?m)^\| (.+?) \|.*\]\((\w+)\.md\)", glossary)
    }
    taught = {
        (singular(term), lesson.stem)
        for lesson in LESSONS
        for term in re.findall(r"(?<![*\w(\[])\*([a-zA-Z][\w '²-]*\w)\*(?!\*)", lesson.read_text("utf-8"))
    }
    assert listed <= taught
    assert dict(taught).keys() == dict(listed).keys()


@lessons
def test_a_link_that_names_a_function_leads_to_the_file_that_defines_it(lesson):
    links = re.findall(r"\[`(\w+)`\]\((\.\./\.\./minidr/maths/[\w/]+\.py)\)", lesson.read_text("utf-8"))
    assert links
    assert [name for name, path in links if name not in definitions(lesson.parent / path)] == []


def test_every_solution_has_a_stub_with_its_signature_and_a_check():
    stubs, solutions = {}, {}
    for lesson in LESSONS:
        for name in re.findall(r"(?m)^check\((\w+)\)", lesson.read_text("utf-8")):
            stub = definitions(lesson)[name]
            assert ast.unparse(stub.body[-1]) == "raise NotImplementedError"
            stubs[name] = ast.unparse(stub.args)
    for path in ROOT.glob("demos/course/solutions/*.py"):
        solutions |= {name: ast.unparse(node.args) for name, node in definitions(path).items()}
    assert stubs and stubs == solutions


@lessons
def test_the_page_has_the_lessons_present_prose_and_code(lesson):
    page = (ROOT / "docs/course" / f"{lesson.stem}.md").read_text("utf-8")
    script = re.sub(r"(\]\(\d\d_\w+)\.py", r"\1.md", lesson.read_text("utf-8"))
    for cell in re.split(r"(?m)^# %%", script):
        marker, _, body = cell.partition("\n")
        if "[markdown]" in marker:
            body = re.sub(r"(?m)^# ?", "", body)
        assert "hide" in marker or body.strip() in page, "run make docs"


def test_every_case_study_is_linked_from_a_lesson():
    text = "".join(lesson.read_text("utf-8") for lesson in LESSONS)
    linked = set(re.findall(r"\]\(\.\./\.\./demos/(\w+\.py)\)", text))
    assert linked == {study.name for study in ROOT.glob("demos/[a-z]*.py")}


def test_the_four_animations_move():
    paths = list(ROOT.glob("docs/course/images/*.gif"))
    assert len(paths) == 4
    for path in paths:
        with Image.open(path) as film:
            assert film.n_frames > 20


def test_the_pictures_are_small():
    sizes = [path.stat().st_size for path in ROOT.glob("docs/course/images/*")]
    assert max(sizes) < 1e6
    assert sum(sizes) < 4e6
