"""`trace --html`, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from leantraj import LeantrajError

HTML_INJECTION = "</script><script>document.title = 'run'</script><img src=x onerror=alert(1)>"
ONE = f'theorem one : "{HTML_INJECTION}" ≠ "" := by\n  suffices "{HTML_INJECTION}" ≠ "" from this\n'
LONG = (
    "theorem long (n : Nat) : n = n := by\n"
    + "".join(
        f"  have h{i} : {i} ≤ n + {i} := by\n    exact Nat.le_add_left ..\n" for i in range(99)
    )
    + "  symm\n  rfl\n"
)
BRANCHES = """\
@[simp] theorem swap (p q : Prop) : p ∧ q → q ∧ p := by intro h; exact ⟨by exact h.2, by exact h.1⟩
theorem split (p q : Prop) (h : p) (k : q) : p ∧ q := by
  constructor
  · exact h
  · assumption
theorem term : 1 = 1 := rfl
"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "These tests need Chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser):
    """Opens a file offline. No page may raise an error or ask for anything."""
    errors, contexts = [], []

    def run(file, scheme="light"):
        contexts.append(browser.new_context(offline=True, color_scheme=scheme))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on(
            "request", lambda request: request.url == file.as_uri() or errors.append(request.url)
        )
        page.goto(file.as_uri())
        page.evaluate("plotsDrawn.then(() => null)")
        return page

    yield run
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def write_trace_page(session, lean_file, tmp_path):
    def write(name, source, **options):
        session.trace(name, file=lean_file(source), html=tmp_path / "page.html", **options)
        return tmp_path / "page.html"

    return write


def test_page_escapes_lean_text(cli, lean_file, open_page, tmp_path):
    lean_file(ONE)
    process = cli("trace", "one", "--no-rank", "--html", "one.html", cwd=tmp_path)
    assert "1 step" in process.stdout and "one.html" in process.stderr
    page = open_page(tmp_path / "one.html")
    assert page.title() == "one"
    assert page.locator("#source").text_content() == ONE.strip()
    assert HTML_INJECTION in page.locator("article .states").text_content()
    assert page.locator("img").count() == 0


def test_step_shows_its_delta_and_alternatives(write_trace_page, open_page):
    page = open_page(write_trace_page("split", BRANCHES))
    step = page.locator("article:visible")
    assert step.locator(".states del").all_text_contents() == ["∧"]
    assert "case left" in step.locator(".states ins").all_text_contents()
    assert page.locator("#tree .branch code").all_text_contents() == ["exact h", "assumption"]
    page.locator("#source").get_by_text("assumption").click()
    expect(step).to_contain_text("Step 3 of 3")
    expect(step.locator("tbody tr").first).to_contain_text("author's step")
    expect(page.locator("main")).to_contain_text("comes from the full space")


def test_steps_on_the_first_line_are_found_in_the_source(write_trace_page, open_page):
    page = open_page(write_trace_page("swap", BRANCHES, rank=False))
    spans = page.locator("#source span").all_text_contents()
    assert spans == ["intro h", "exact ⟨by ", "exact h.2", "exact h.1"]


def test_page_shows_remaining_steps_and_shortcuts(write_trace_page, open_page):
    source = "theorem t (n : Nat) : n + 0 = n := by\n  have h : 1 = 1 := rfl\n  rfl\n"
    page = open_page(write_trace_page("t", source, rank=False, golf=True))
    estimated, actual = page.evaluate("remaining.data.map((curve) => curve.y)")
    assert actual == [2, 1] and len(estimated) == 2 and min(estimated) > 0
    assert page.evaluate("remaining.layout.shapes.map((shape) => shape.x0)") == [0.6]
    assert page.locator("#source .unused").all_text_contents() == ["have h : 1 = 1 := rfl"]
    expect(page.get_by_role("row").filter(has_text="step 1")).to_contain_text("delete")


def test_page_renders_term_proof(write_trace_page, open_page):
    expect(open_page(write_trace_page("term", BRANCHES)).locator("main")).to_contain_text(
        "has no steps"
    )


def test_arrow_keys_navigate_200_steps_in_both_themes(write_trace_page, open_page):
    file, background_colours = write_trace_page("long", LONG, rank=False), []
    for scheme in ("light", "dark"):
        page = open_page(file, scheme)
        page.keyboard.press("ArrowLeft")
        expect(page.locator("article:visible")).to_contain_text("Step 1 of 200")
        page.locator("#tree li").nth(197).dispatch_event("click")
        for key in ("ArrowRight", "ArrowDown", "ArrowRight", "ArrowUp"):
            page.keyboard.press(key)
        expect(page.locator("article:visible")).to_contain_text("Step 199 of 200")
        current = page.locator("#source [aria-current=true]")
        expect(current).to_have_text("symm")
        expect(current).to_be_in_viewport()
        expression = "[path.data.at(-1).x[0], path.data.at(-2).x[198]]"
        marker_x, step_x = page.evaluate(f"plotsDrawn.then(() => {expression})")
        assert marker_x == step_x
        assert page.evaluate("document.body.scrollWidth <= innerWidth")
        background_colours.append(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert background_colours[0] != background_colours[1]


@pytest.mark.parametrize("out", ["Case.lean", "missing/page.html", "."])
def test_trace_rejects_invalid_html_path(session, lean_file, tmp_path, out):
    file = lean_file(BRANCHES)
    with pytest.raises(LeantrajError, match=r"is not an HTML file|does not exist"):
        session.trace("split", file=file, html=tmp_path / out)
    assert file.read_text("utf-8") == BRANCHES
