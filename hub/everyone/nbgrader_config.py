"""nbgrader's settings for every account. The instructor's own file adds the grader."""

import os
from typing import Any

from vitcourse.grading import validate

c: Any = get_config()  # type: ignore[name-defined]

c.CourseDirectory.course_id = "vitcourse"
c.Exchange.root = os.path.normpath(f"{__file__}/../../../../exchange")  # from env/etc/jupyter
validate.install()
