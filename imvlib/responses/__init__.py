"""Response data: from a file as people save it to a matrix of category codes.

``read`` takes three steps, and ``data`` holds the result.

1. Bytes to cells: ``files``.
2. Cells to columns with roles: ``layout`` finds the ``columns``, and ``roles`` says which are
   items. Both look up in ``software`` what survey programs write.
3. Columns to codes: ``coding``, and then ``behaviour``, which asks whether they act like a scale.
"""

from imvlib.responses.cells import split_labels, usual_order
from imvlib.responses.data import Responses
from imvlib.responses.files import sheet_names
from imvlib.responses.messages import Message, ResponseError
from imvlib.responses.read import Preview, as_responses, preview, read_responses

__all__ = [
    "Message",
    "Preview",
    "ResponseError",
    "Responses",
    "as_responses",
    "preview",
    "read_responses",
    "sheet_names",
    "split_labels",
    "usual_order",
]
