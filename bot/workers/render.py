"""Compile typst templates. Use only in a worker process, because typst is large and CPU-bound."""

import json
import re
from functools import cache
from pathlib import Path
from typing import Literal, cast

lazy import typst

_TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")
_NON_LATIN_PATTERN = re.compile("[^\x00-\u017f‘’“”–—…•−]")
"""Matches a character that the fonts embedded in typst may lack."""


def render_template(
    template: str, data: object, output_format: Literal["pdf", "png"], ppi: float = 144
) -> bytes:
    """Compile `template`.

    `data` is passed as JSON, never as source, so markup in it is not interpreted.
    """
    data_json = json.dumps(data, ensure_ascii=False)
    needs_system_fonts = _NON_LATIN_PATTERN.search(data_json) is not None
    output = _get_compiler(use_system_fonts=needs_system_fonts).compile(
        _TEMPLATE_DIRECTORY / template,
        format=output_format,
        ppi=ppi,
        sys_inputs={"data": data_json},
    )
    return cast("bytes", output)


@cache
def _get_compiler(*, use_system_fonts: bool) -> typst.Compiler:
    """Return a cached compiler. Scanning the system fonts costs more than rendering a sheet."""
    return typst.Compiler(root=_TEMPLATE_DIRECTORY, ignore_system_fonts=not use_system_fonts)
