"""Plug-ins for nbgrader, and the grading of one notebook for self-study."""
