"""The d20 library, which is the reference in dice tests and the baseline in benchmarks.

d20 pins lark-parser 0.9, which imports `sre_parse` and `sre_constants`. Python 3.15 has them only
as `re._parser` and `re._constants`, so the old names are registered during the import.
"""

import sys
from re import _constants, _parser

sys.modules.update(sre_parse=_parser, sre_constants=_constants)
try:
    import d20
finally:
    del sys.modules["sre_parse"], sys.modules["sre_constants"]

__all__ = ["d20"]
