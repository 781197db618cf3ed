"""Putting a student's own cells into the instructor's copy of a chapter.

Tests, points, tags and order all come from the instructor's copy, so nothing that a student
does to them, by accident or otherwise, can change a mark.
"""

import copy
import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from nbformat import NotebookNode
from nbgrader.utils import is_locked

from vitcourse import storage
from vitcourse.exercises.cells import MARKER, has_tag, is_answer, is_manual, is_test
from vitcourse.grading.marking import prose, writing
from vitcourse.grading.marking.attempts import PASTED, Attempt, Files, Typed, attached
from vitcourse.grading.marking.chapter import Chapter
from vitcourse.grading.marking.statements import BLANK, bound, split

ADDED, FOR_MARKER = "added", "for-marker"  # tags. Feedback leaves out what is for the marker


@dataclass
class Rebuilt:
    cells: list[NotebookNode] = field(default_factory=list)
    # What a mark or a comment on each cell is tied to. It starts with the `digest` of the answer.
    ties: dict[str, str] = field(default_factory=dict)
    blank: set[str] = field(default_factory=set)  # the answers that nothing was written for


def digest(text: str) -> str:
    return storage.digest(text.strip())


def new_cell(name: str, cell_type: str, source: str, *tags: str) -> NotebookNode:
    cell = NotebookNode(id=name, cell_type=cell_type, source=source)
    cell.metadata = NotebookNode(tags=list(tags))
    cell.update({"execution_count": None, "outputs": []} if cell_type == "code" else {})
    return cell


def note(name: str, title: str, markup: str) -> NotebookNode:
    box = f'<div class="alert alert-info"><b>{title}</b>{markup}</div>'
    return new_cell(name, "markdown", box, FOR_MARKER)


def identified(cells: Sequence[Typed], chapter: Chapter) -> list[Typed]:
    """Each with the id of the released cell that it stands for, or with none if it was added."""
    texts = [cell.source.strip() for cell in chapter.released.values()]
    pairs = zip(texts, chapter.released, strict=True)
    by_text = {text: name for text, name in pairs if texts.count(text) == 1}
    found: list[Typed] = []
    for cell in cells:
        known = cell.id in chapter.released
        name, text = cell.id if known else by_text.get(cell.source.strip(), ""), cell.source.strip()
        untouched = cell.untouched or text in texts or cell.id == "colab"
        if name and found and found[-1].id == name and cell.source.lstrip("\n")[:1].isspace():
            joined = f"{found[-1].source}\n{cell.source}"  # it was split inside a function
            found[-1] = replace(found[-1], source=joined, untouched=False)
        elif name or (text and not untouched):
            found.append(replace(cell, id=name, untouched=untouched or not text))
    return found


def coded_answer(cells: Sequence[Typed], chapter: Chapter, name: str) -> Typed | None:
    """The cell that goes in a coded answer's place. Any other stays in the notebook, as added."""
    wanted = {each for each, home in chapter.asked.items() if home == name}

    def defines(cell: Typed) -> bool:
        return bool(wanted & bound(each for each in split(cell.source) if each.kind != BLANK))

    typed = [cell for cell in cells if not cell.untouched]
    copies = [cell for cell in typed if cell.id == name]
    if whole := list(filter(defines, copies)):
        return whole[-1 if chapter.is_value(name) else 0]
    elsewhere = [cell for cell in typed if cell.cell_type == "code" and defines(cell)]
    broken = [cell for cell in copies if not split(cell.source)]
    first = broken if chapter.is_value(name) else []  # a trial value must not stand in for it
    return next(reversed(first or elsewhere or copies), None)


def _shown(cell: Typed, files: Files) -> str:
    if cell.cell_type == "markdown":
        return prose.rendered(cell.source, cell.pictures, files)
    return prose.verbatim(cell.source)


@functools.lru_cache(maxsize=4096)
def _instructor_s(chapter: Chapter, name: str, private: bool) -> str:
    cell = (chapter.model if private else chapter.released)[name]
    typed = Typed(name, cell.cell_type, MARKER.sub("", cell.source), pictures=attached(cell))
    return _shown(typed, chapter.files)


class _Builder:
    def __init__(self, chapter: Chapter, attempt: Attempt) -> None:
        self._chapter, self._files = chapter, attempt.files
        self._cells, self.result = identified(attempt.cells, chapter), Rebuilt()
        code = (c for c in chapter.released.values() if c.cell_type == "code" and not is_locked(c))
        self._answers = {c.id: coded_answer(self._cells, chapter, c.id) for c in code}
        self._papers = {
            name: file
            for name, file in attempt.files.items()
            if name not in chapter.files and file.suffix != ".py"
        }

    def _added(self) -> Iterator[tuple[str, NotebookNode]]:
        """All that the student wrote and no answer's place holds, and which cell it goes before."""
        chapter, waiting = self._chapter, list[NotebookNode]()
        seen = set()  # a copy of a cell may lie anywhere, so only the first marks a place
        for index, cell in enumerate(self._cells):
            ours = chapter.released.get(cell.id)
            placed = any(cell is answer for answer in self._answers.values())
            if ours and cell.id not in seen:
                seen.add(cell.id)
                yield from ((cell.id, each) for each in waiting)
                waiting = []
            written = ours and is_answer(ours) and ours.cell_type != "code"
            if cell.untouched or placed or written:
                continue
            if cell.cell_type != "code":
                if (new := writing.new_lines(cell, chapter)).source:
                    text = _shown(new, self._files)
                    waiting.append(new_cell(f"added-{index}", "markdown", text, ADDED))
                continue
            shown_only = ours and not has_tag(ours, "setup") and not is_answer(ours)
            tags = (ADDED, "demo") if shown_only or (ours and has_tag(ours, "demo")) else (ADDED,)
            added = new_cell(f"added-{index}", "code", cell.source, *tags)
            if ours and is_answer(ours) and chapter.is_value(cell.id):
                yield cell.id, added  # above the copy that counts
            else:
                waiting.append(added)
        yield from (("", each) for each in waiting)

    def _written(self, cell: NotebookNode) -> None:
        own, others = writing.pieces(self._cells, self._chapter, cell.id)
        papers = {} if own else self._papers
        parts = [_shown(replace(piece, cell_type="markdown"), self._files) for piece in own]
        if others:
            parts += ["<hr><p><i>Typed outside this cell:</i></p>"]
            parts += [_shown(piece, self._files) for piece in others]
        if papers:
            parts += ["<hr><p><i>Also handed in:</i></p>", prose.verbatim("\n".join(papers))]
        cell.source = "<div>{}</div>".format("".join(parts) or "<i>No answer.</i>")
        texts = [piece.source.strip() for piece in own + others]
        last = own[-1].source if own else self._chapter.released[cell.id].source
        rest = texts, PASTED.findall(cell.source), storage.digest_of_files(papers)
        self.result.ties[cell.id] = digest(last) + storage.digest(rest)
        self.result.blank |= set() if parts else {cell.id}

    def _coded(self, cell: NotebookNode) -> None:
        if answer := self._answers[cell.id]:
            cell.source = answer.source
        copies = [c.source for c in self._cells if c.id == cell.id and not c.untouched]
        last = copies[-1] if copies else cell.source
        self.result.ties[cell.id] = digest(last) + digest(cell.source)
        added = any(not c.id for c in self._cells)  # which a marker should see, if there is one
        self.result.blank |= set() if answer or (is_manual(cell) and added) else {cell.id}

    def build(self) -> Rebuilt:
        chapter, result, added = self._chapter, self.result, list(self._added())
        for name, released in chapter.released.items():
            cell = copy.deepcopy(chapter.model[name] if is_test(released) else released)
            cell.pop("attachments", None)
            if name in self._answers:
                self._coded(cell)
            elif is_answer(cell):
                self._written(cell)
            elif cell.cell_type != "code":
                cell.source = _instructor_s(chapter, name, private=False)
            elif is_test(cell):
                cell.update(outputs=[], execution_count=None)
            if is_manual(cell) and not is_answer(cell):  # a task may be done anywhere
                own = [(c.source, dict(c.pictures)) for c in self._cells if not c.untouched]
                result.ties[name] = storage.digest(own, storage.digest_of_files(self._files))
            result.cells += [*(each for before, each in added if before == name), cell]
            private = chapter.model[name].source != released.source
            if private and (is_manual(cell) or not (is_test(cell) or is_answer(cell))):
                scheme = _instructor_s(chapter, name, private=True)
                result.cells.append(note(f"scheme-{len(result.cells)}", "For the marker", scheme))
        result.cells += [each for before, each in added if not before]
        result.ties |= {test: result.ties.get(cell, "") for test, cell in chapter.answer_of.items()}
        return result


def rebuild(chapter: Chapter, attempt: Attempt) -> Rebuilt:
    """The chapter with the student's answers and added cells. Its prose is then HTML."""
    return _Builder(chapter, attempt).build()
