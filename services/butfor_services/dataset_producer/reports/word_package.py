"""The parts of a Word file."""

import posixpath
from io import BytesIO
from zipfile import ZipFile

from lxml import etree

from butfor_services.dataset_producer.office_xml import parse_xml
from butfor_shared.errors import BadInput

LARGEST_XML = 20 * 2**20


class Package:
    def __init__(self, content: bytes, within: "Package | None" = None) -> None:
        self._zip = ZipFile(BytesIO(content))
        self._outermost: Package = within._outermost if within else self
        self._unzipped = 0
        (main,) = [name for kind, name in self._links("").values() if kind == "officeDocument"]
        self.main = self.xml(main)
        self._related = self._links(main)

    def embedded(self, content: bytes) -> "Package":
        """A file inside this one, which counts towards the same limit."""
        return Package(content, within=self)

    def read(self, name: str) -> bytes:
        self._outermost._unzipped += self._zip.getinfo(name).file_size
        if self._outermost._unzipped > LARGEST_XML:
            raise BadInput(f"its text and formatting are over {LARGEST_XML >> 20} MB; split it")
        return self._zip.read(name)

    def xml(self, name: str) -> etree._Element:
        return parse_xml(self.read(name))

    def target(self, relationship: str) -> str:
        return self._related[relationship][1]

    def related(self, wanted: str) -> list[etree._Element]:
        """The entries of the styles, the footnotes or their like."""
        names = [name for kind, name in self._related.values() if kind == wanted]
        return [entry for name in names if name in self._zip.namelist() for entry in self.xml(name)]

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and name of each part that this one refers to, by the reference's id."""
        folder, file = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        links = {}
        for link in self.xml(listing) if listing in self._zip.namelist() else ():
            target = posixpath.normpath(posixpath.join(folder, link.get("Target", "")))
            links[link.get("Id", "")] = posixpath.basename(link.get("Type", "")), target.lstrip("/")
        return links
