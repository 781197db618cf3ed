"""A class on a real JupyterHub, in a browser, with a Unix account for each person."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import course
from tests.browser import changes
from vitcourse.exercises.cells import is_answer

pytestmark = pytest.mark.slow
CHAPTER = "01-patches"
SHOW = """([id, text]) => {
  const notebook = window.jupyterapp.shell.currentWidget.content;
  notebook.activeCellIndex = notebook.widgets.findIndex((cell) => cell.model.id === id);
  if (text) notebook.activeCell.model.sharedModel.setSource(text);
  return notebook.scrollToItem(notebook.activeCellIndex);
}"""


def log_in(page, hub, name, password=None):
    mine = page.context.browser.new_context(viewport=page.viewport_size).new_page()
    mine.context.set_default_timeout(120_000)
    mine.context.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
    mine.goto(f"http://127.0.0.1:{hub.port}")
    mine.get_by_label("Username").fill(name)
    mine.get_by_label("Password").fill(hub.passwords[name] if password is None else password)
    mine.get_by_role("button", name="Sign in").click()
    return mine


def choose(page, *path):
    for label in path:
        page.get_by_role("menuitem", name=label).first.click()


def press(formgrader, row, column):
    """Click one of Formgrader's icons, and close its report of success."""
    formgrader.locator("tr", has_text=row).locator(f"td.{column} a").click()
    report = formgrader.locator("#success-modal")
    report.get_by_role("button", name="Close").last.click()
    report.wait_for(state="hidden")


def solve(student):
    """Every answer but one of the quiz's, and a run of the first live figure."""
    student.get_by_text("| Idle").wait_for()
    for cell in course.solved(CHAPTER).cells:
        if is_answer(cell):
            text = "patch_count = 1" if cell.id == "quiz-patch-count" else cell.source
            student.evaluate(SHOW, [cell.id, text])
    for name in ("setup", "where-we-are", "patch-grid"):
        student.evaluate(SHOW, [name, None])
        choose(student, "Run", "Run Selected Cell and Do not Advance")
    figure = student.locator(".jp-OutputArea .widget-vbox")
    figure.locator(".vc-pick").first.wait_for()
    changes(figure, figure.locator(".noUi-handle").first.press, "ArrowRight")


def test_a_chapter_goes_all_the_way_round(hub, page):
    teacher = log_in(page, hub, hub.teacher)
    with teacher.context.expect_page() as opened:
        choose(teacher, "Teach", "Formgrader")
    formgrader = opened.value
    press(formgrader, CHAPTER, "assign")
    press(formgrader, CHAPTER, "release")

    settings = '{"LabApp": {"expose_app_in_browser": true}}'  # so that `solve` can find cells
    script = f"mkdir -p .jupyter; echo '{settings}' > .jupyter/jupyter_server_config.json"
    hub.run_as(hub.ada, "sh", "-c", script)
    student = log_in(page, hub, hub.ada)
    choose(student, "Nbgrader")
    expect(student.get_by_role("menuitem", name="Formgrader")).to_have_count(0)
    choose(student, "Assignment List")
    student.get_by_role("button", name="Fetch", exact=True).click()
    student.locator("#fetched_assignments_list").get_by_text(CHAPTER).first.click()
    student.locator("#fetched_assignments_list").get_by_text(CHAPTER).last.click()
    solve(student)
    student.locator(".jp-NotebookPanel-toolbar").get_by_text("Validate").click()
    student.get_by_text("Not checked: the hidden tests").wait_for()
    student.locator(".jp-Dialog").get_by_role("button").last.click()
    student.get_by_role("tab", name="Assignments").click()
    student.get_by_role("button", name="Submit").click()
    student.get_by_role("button", name="Fetch Feedback").wait_for()

    listing = formgrader.url
    press(formgrader, CHAPTER, "collect")
    formgrader.locator("tr", has_text=CHAPTER).locator("td.num-submissions a").click()
    press(formgrader, hub.ada, "autograde")
    formgrader.goto(listing.replace("manage_assignments", f"gradebook/{CHAPTER}/{CHAPTER}"))
    formgrader.get_by_role("link", name="Submission #1").click()
    expect(formgrader.locator(".alert", has_text="Marking scheme")).to_be_visible()
    expect(formgrader.locator(".rendered_html math").first).to_be_visible()
    with formgrader.expect_response(lambda response: response.request.method == "PUT"):
        formgrader.locator(".nbgrader_cell:has(#written-cracks) .full-credit").click()
    formgrader.goto(listing)
    press(formgrader, CHAPTER, "generate-feedback")
    press(formgrader, CHAPTER, "release-feedback")

    student.get_by_role("button", name="Fetch Feedback").click()
    student.get_by_text("view feedback").wait_for()
    (feedback,) = hub.home(hub.ada).glob(f"{CHAPTER}/feedback/*/*.html")
    text = feedback.read_text(encoding="utf-8")
    assert "Not right." in text and "HIDDEN TESTS" not in text
    hub.run_as(hub.teacher, "nbgrader", "export")
    rows = course.exported(hub.home(hub.teacher))
    done, absent = rows[hub.ada, CHAPTER], rows[hub.bo, CHAPTER]
    assert (done["status"], absent["status"]) == ("graded", "missing")
    assert float(done["score"]) == float(done["max_score"]) - 1

    formgrader.goto(formgrader.evaluate("origin") + f"/tree/./solutions/{CHAPTER}")  # its own link
    formgrader.locator(".jp-DirListing").get_by_text(f"{CHAPTER}.ipynb").wait_for()
    student.goto(listing)
    assert "Manage Assignments" not in student.content() and "403" in student.content()


def test_updating_leaves_the_instructor_s_edits(hub):
    file = "solutions/lab-mae/lab-mae.ipynb"
    hub.run_as(hub.teacher, "sed", "-i", "s/## Practice/## Drill/", file)
    assert f"left    {file}, which you have edited" in hub.command("update").stdout
    assert "## Drill" in (hub.home(hub.teacher) / file).read_text(encoding="utf-8")


def test_a_student_reads_neither_solutions_nor_another_s_work(hub):
    chapter, exchange = "02-projection", hub.root / "exchange/vitcourse"
    for step in ("generate_assignment", "release_assignment"):
        hub.run_as(hub.teacher, "nbgrader", step, chapter)
    for step in ("fetch_assignment", "submit"):
        hub.run_as(hub.ada, "nbgrader", step, chapter)
    own = hub.home(hub.ada) / chapter / f"{chapter}.ipynb"
    hub.run_as(hub.ada, "cat", own)
    solution = hub.home(hub.teacher) / "solutions" / chapter / f"{chapter}.ipynb"
    for file in (own, solution, hub.home(hub.teacher) / "gradebook.db"):
        assert "Permission denied" in hub.run_as(hub.bo, "cat", file, ok=False).stderr
    for folder in (exchange / "inbound", hub.root / "state"):
        assert "Permission denied" in hub.run_as(hub.bo, "ls", folder, ok=False).stderr
    hub.run_as(hub.bo, "mv", exchange, exchange.with_name("mine"), ok=False)
    search = ("grep", "-rls", *(f"--include={c}.*" for c in course.CHAPTERS), "BEGIN SOL", hub.root)
    assert hub.run_as(hub.bo, *search, ok=False).stdout == ""
    assert str(solution) in hub.run_as(hub.teacher, "sh", "-c", '"$@"; true', "-", *search).stdout

    hub.run_as(hub.bo, "nbgrader", "fetch_assignment", chapter)
    hub.run_as(hub.bo, "nbgrader", "submit", chapter, "--student", hub.ada)
    said = hub.run_as(hub.teacher, "nbgrader", "collect", chapter).stderr
    assert f"handed in by {hub.bo}" in said and f"Collecting submission: {hub.ada}" in said


def test_weights_and_data_are_there_for_all_and_copied_for_none(hub):
    script = "import vitcourse as v; v.load_pretrained('vit-b16'); v.load_dataset('shapes')"
    variables = (f"VITCOURSE_DATA={hub.root}/data", "HF_HUB_OFFLINE=1")
    hub.run_as(hub.bo, "env", *variables, "python", "-c", script)
    assert not [path for path in (hub.home(hub.bo) / ".cache").rglob("*") if path.is_file()]
    hub.run_as(hub.bo, "touch", hub.root / "data/mine", ok=False)


def test_only_the_class_logs_in_and_only_on_loopback(hub, page):
    old = hub.passwords[hub.bo]
    hub.command("password", hub.bo)
    assert len({old, *hub.passwords.values()}) == 4
    outsider = f"other-{hub.bo}"
    course.run("useradd", outsider)
    try:
        course.run("chpasswd", input=f"{outsider}:{old}")
        for name, password in ((hub.bo, old), (hub.teacher, ""), (outsider, old)):
            log_in(page, hub, name, password).get_by_text("Invalid username or password").wait_for()
        assert "another account" in hub.command("add", "new-name", outsider, ok=False).stderr
        assert not hub.home("new-name").exists()
    finally:
        course.run("userdel", outsider)
    listening = [
        line.split()[1]
        for table in ("tcp", "tcp6")
        for line in Path("/proc/net", table).read_text().splitlines()
        if line.split()[1].endswith(f":{hub.port:04X}") and line.split()[3] == "0A"
    ]
    assert listening == [f"0100007F:{hub.port:04X}"]


def test_installing_again_keeps_the_instructor_s_work_and_all_passwords(hub):
    hub.run_as(hub.teacher, "sh", "-c", "echo '# mine' >> nbgrader_config.py")
    passwords = dict(hub.passwords)
    hub.command("install")
    hub.command("add", hub.ada)
    assert (hub.home(hub.teacher) / "nbgrader_config.py").read_text().endswith("# mine\n")
    assert hub.passwords == passwords
    hub.run_as(hub.teacher, "sed", "-i.new", "/configure/d", "nbgrader_config.py")
    said = hub.command("install").stdout
    hub.run_as(hub.teacher, "mv", "nbgrader_config.py.new", "nbgrader_config.py")
    assert "from an earlier vitcourse" in said
