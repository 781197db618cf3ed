"""A learner's own folder of notebooks: its start page, and updates."""

from typing import Any


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    """Every Jupyter server in this environment calls this. It leaves other courses alone."""
    from vitcourse.grading import validate
    from vitcourse.study import start_page

    validate.install()
    server.contents_manager.register_post_save_hook(start_page.after_save)
