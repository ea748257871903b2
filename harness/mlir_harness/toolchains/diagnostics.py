"""The compiler's messages in one form, `LINE:COLUMN: error: text`, from every kind of toolchain."""

import re

_BINDINGS_HEADING = re.compile(r"\A(?:Failure while executing pass|Unable to parse mod).*:\n")
_BINDINGS_PLACE = re.compile(r'^ ?(error|note): (?:"-":(\d+:\d+: )|unknown: )?', re.MULTILINE)
_TOOL_PLACE = re.compile(r"^(within split at \S+ offset |<stdin>):(\d+):(\d+): ", re.MULTILINE)
_QUOTED_SOURCE = re.compile(r"^.*\n[ \t]*\^\n", re.MULTILINE)


def from_bindings(message: str) -> str:
    return _BINDINGS_PLACE.sub(r"\2\1: ", _BINDINGS_HEADING.sub("", message)).strip()


def from_tool(stderr: str, first_line: int = 1) -> str:
    """`first_line` is where the module began in the tool's input."""

    def place(found: re.Match[str]) -> str:
        # Older releases count from the line of the marker that began the chunk.
        start = first_line if found[1] == "<stdin>" else min(first_line, 2)
        return f"{int(found[2]) - start + 1}:{found[3]}: "

    return (
        _TOOL_PLACE.sub(place, _QUOTED_SOURCE.sub("", stderr)).replace("<unknown>:0: ", "").strip()
    )


def pipeline_complaint(message: str) -> str | None:
    """What is wrong with a pipeline that failed on an empty module. It may only need content."""
    first = message.partition("\n")[0].rpartition("error: ")[2]
    if "unable to schedule" in message or "did you intend to nest" in message:
        return f"{first} Nest it, as in func.func(...)"
    return first if re.search("PassPipeline Parser|failed to add|no such option", message) else None
