"""What each submission's marks were made from, kept in a table of our own in the gradebook.

It is written in the same transaction as the marks, so the two cannot disagree.
"""

import json
from dataclasses import asdict, dataclass, field

from nbgrader.api import Gradebook
from sqlalchemy import Column, MetaData, String, Table, Text

TABLE = Table(
    "vitcourse_ledger",
    MetaData(),
    Column("submission_id", String(32), primary_key=True),
    Column("entry", Text, nullable=False),
)
Basis = tuple[str, float | None, float | None]  # the answer's tie, the points, the automatic mark


@dataclass
class Entry:
    tests: str = ""  # a digest of the assignment, and of the grader. Empty for an earlier release's
    work: str = ""  # a digest of the files handed in
    stamps: str = ""  # one of their sizes and times, which spares reading them
    limits: tuple[int, int] | None = None  # those for a cell and a notebook, if one was reached
    flag: str = ""  # why there are no marks
    suspicion: str = ""
    bases: dict[str, Basis] = field(default_factory=dict)  # by "notebook/cell"
    # What a person gave on a basis that no longer holds. It comes back if that does.
    withdrawn: dict[str, list] = field(default_factory=dict)


class Ledger:
    def __init__(self, gradebook: Gradebook) -> None:
        self._db = gradebook.db
        TABLE.create(gradebook.engine, checkfirst=True)

    def get(self, submission: str) -> Entry | None:
        row = self._db.execute(TABLE.select().filter_by(submission_id=submission)).first()
        return Entry(**json.loads(row.entry)) if row else None

    def all(self) -> dict[str, Entry]:
        return {key: Entry(**json.loads(text)) for key, text in self._db.execute(TABLE.select())}

    def put(self, submission: str, entry: Entry) -> None:
        """The caller commits."""
        self._db.execute(TABLE.delete().filter_by(submission_id=submission))
        text = json.dumps(asdict(entry))
        self._db.execute(TABLE.insert().values(submission_id=submission, entry=text))
