"""JSON, YAML or TOML that does not parse, read as lines of text. Such a file is shown, and never edited."""

from lastgood.base import MAX_DEPTH
from lastgood.parse.page import Page
from lastgood.parse.tree import Node, NodeKind
from lastgood.patterns import pattern

_PAIR = pattern(r"""\{? *["']?(\w[\w .-]{0,60}?)["']?(?::(?= |$|["\[{])| *=) *""")
_OPENS_RECORD = pattern(r"- +(?=[a-z_]+:(?: |$))")
_TABLE = pattern(r"\[\[?([\w. -]+)\]\]?$")
_NO_CONTENT = pattern(r"#|//|[-\]}, ]*$|[<=>|]{7}")  # comments, closing brackets and conflict marks
_PUNCTUATION = "\"'[]{}, "
_NO_VALUES = ("", "|", ">", "|-", ">-")


class _Nesting:
    """Puts each value under the nearest line above it that is indented less."""

    def __init__(self) -> None:
        self.root = Node(kind=NodeKind.MAP, start=0, end=0, flow=False)
        self.stack: list[tuple[float, Node]] = [(-2, self.root)]

    def owner(self, indent: float) -> Node:
        while self.stack[-1][0] >= indent or len(self.stack) > MAX_DEPTH:
            self.stack.pop()
        return self.stack[-1][1]

    def add(self, node: Node, indent: float) -> None:
        self.owner(indent).children.append(node)
        self.stack.append((indent, node))
        self.reach(node.end)

    def reach(self, end: int) -> None:
        for _, node in self.stack:
            node.end = end


def _value(page: Page, row: int, column: int) -> Node:
    """A line from this column on: a key and its value, a key alone, or a value alone."""
    line = page.lines[row]
    pair = _PAIR.match(line, column)
    text = (line[pair.end() :] if pair else line[column:].removeprefix("- ")).strip(_PUNCTUATION)
    start = page.offset(row, line.rindex(text))
    if text in _NO_VALUES:
        node = Node(kind=NodeKind.MAP, start=start, end=page.end_of(row), flow=False)
    else:
        node = Node(kind=NodeKind.SCALAR, start=start, end=page.end_of(row), text=text)
    if pair:
        node.key, node.key_start = pair[1], page.offset(row, column)
    return node


def loose_tree(page: Page) -> Node:
    nesting = _Nesting()
    wrapped: dict[int, tuple[Node, list[str]]] = {}  # the lines of each value that has several
    for row, line in enumerate(page.lines):
        text = line.lstrip()
        column, end = len(line) - len(text), page.end_of(row)
        start = page.offset(row, column)
        if _NO_CONTENT.match(text):
            continue
        if table := _TABLE.match(line):
            nesting.add(Node(kind=NodeKind.MAP, start=start, end=end, key=table[1], flow=False), -1)
            continue
        indent = column + 0.5 if text.startswith("- ") else column  # YAML need not indent a list
        owner = nesting.owner(indent)
        if owner.kind == NodeKind.SCALAR:
            wrapped.setdefault(id(owner), (owner, [owner.text]))[1].append(text)
            nesting.reach(end)
            continue
        if record := _OPENS_RECORD.match(text):
            nesting.add(Node(kind=NodeKind.MAP, start=start, end=end, flow=False), indent)
            indent = column = column + record.end()
        nesting.add(_value(page, row, column), indent)
    for node, lines in wrapped.values():
        node.text = "\n".join(lines)
    return nesting.root
