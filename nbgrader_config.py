"""Settings for the nbgrader commands, run from this folder."""

from vitcourse.grading.settings import configure

c = get_config()
configure(c)

# Your own settings go here, such as:
# c.LateSubmissionPlugin.penalty_method = "zero"
