import shutil

import pytest

from tests.grading.term import Term, small_chapter


@pytest.fixture(scope="session")
def generated(tmp_path_factory):
    """nbgrader takes a second to make a gradebook, so tests start from copies of this one."""
    term = Term(tmp_path_factory.mktemp("generated"), small_chapter())
    term.generate()
    return term.root


@pytest.fixture
def term(generated, tmp_path):
    return Term(shutil.copytree(generated, tmp_path / "course [2027]"))
