"""Deciding one notebook's marks. Nothing here knows of a class, a gradebook or a due date."""
