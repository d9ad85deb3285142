"""The XML of office files. Names match in any namespace, since strict files use others."""

from lxml import etree


def parse_xml(content: bytes) -> etree._Element:
    parser = etree.XMLParser(remove_comments=True, remove_pis=True, resolve_entities=False)
    return etree.fromstring(content, parser)


def child(parent: etree._Element | None, name: str) -> etree._Element | None:
    return None if parent is None else next(parent.iterchildren(f"{{*}}{name}"), None)


def attribute(node: etree._Element | None, name: str) -> str:
    given = () if node is None else node.items()
    return next((value for key, value in given if key.rpartition("}")[2] == name), "")


def is_on(switch: etree._Element | None) -> bool:
    return switch is not None and attribute(switch, "val") not in {"0", "false", "off"}
