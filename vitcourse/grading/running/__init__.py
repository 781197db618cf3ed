"""Running a notebook: a student's cells in one confined process, and the tests in another."""
