"""What nbgrader_config.py calls, to make the stock commands and Formgrader the course's own."""

from pathlib import Path
from typing import Any

from nbgrader.apps import NbGraderAPI
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback
from nbgrader.server_extensions.formgrader import handlers
from traitlets.config import Config, Configurable
from traitlets.utils.importstring import import_item

from vitcourse.grading import validate

KEEPING = "vitcourse.grading.keeping"
# nbgrader has no setting for these classes, and its hooks come too late: by then it has chosen
# what to grade from folders' names, and has deleted the earlier output.
SUBCLASSES = {
    Autograde: f"{KEEPING}.autograde.Grader",
    GenerateAssignment: f"{KEEPING}.generate.Generator",
    GenerateFeedback: f"{KEEPING}.feedback.FeedbackWriter",
    NbGraderAPI: f"{KEEPING}.formgrader.Formgrader",
}


def is_configured(config: Config) -> bool:
    return "Vitcourse" in config


def _new(stock: Any, *arguments: Any, **options: Any) -> Any:
    """Another course on the same server keeps the stock classes."""
    config: Any = options.get("config") or getattr(options.get("parent"), "config", Config())
    ours = stock in SUBCLASSES and is_configured(config)
    kind = import_item(SUBCLASSES[stock]) if ours else stock
    return Configurable.__new__(kind, *arguments, **options)


def configure(c: Config) -> None:
    c.Vitcourse.configured = True
    for stock in SUBCLASSES:
        stock.__new__ = staticmethod(_new)

    c.CourseDirectory.course_id = "vitcourse"
    c.CourseDirectory.source_directory = "solutions"
    c.CourseDirectory.release_directory = "notebooks"
    c.GenerateAssignment.force = True  # notebooks/ is committed, so a release always exists

    c.ExchangeFactory.collect = f"{KEEPING}.exchange.Collect"
    c.ExchangeFactory.release_feedback = f"{KEEPING}.exchange.ReleaseFeedback"
    c.ExchangeCollect.update = True  # or only a student's first submission would ever count
    c.ExportApp.plugin_class = f"{KEEPING}.export.CsvExport"
    templates = Path(__file__).parent / "keeping" / "templates"
    c.HTMLExporter.extra_template_basedirs = [str(templates), handlers.template_path]

    # For `nbgrader validate`
    c.KernelManager.transport_encryption = "auto"
    validate.install()
