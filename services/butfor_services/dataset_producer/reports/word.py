"""A Word file as prose, by way of HTML. Tracked changes are read as accepted."""

from io import BytesIO
from zipfile import ZipFile

import mammoth

from butfor_services.dataset_producer.reports import html
from butfor_shared.errors import BadInput

LARGEST_XML = 20 * 2**20


def to_prose(content: bytes) -> str:
    try:
        parts = ZipFile(BytesIO(content)).infolist()
        size = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
        if size > LARGEST_XML:
            raise BadInput(f"its text and formatting are over {LARGEST_XML >> 20} MB; split it")
        converted = mammoth.convert_to_html(BytesIO(content), convert_image=lambda _: [])
    except BadInput:
        raise
    except Exception:  # A damaged file can fail anywhere in the library, in any way.
        raise BadInput(
            "it isn't a readable Word file; save it again as .docx, with no password"
        ) from None
    return html.to_prose(converted.value, is_page=False)
