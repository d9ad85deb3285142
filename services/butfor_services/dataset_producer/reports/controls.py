"""What HTML's form controls and wikis' macros show, which is not the text inside them."""

from lxml import etree

from butfor_services.dataset_producer.reports.ticks import box

SHOW_NO_CONTENT = {"select", "ac:task-status"}
UNREAD_INPUTS = {"hidden", "password", "submit", "reset", "button", "image", "file", "search"}


def shown_before(node: etree._Element) -> str:
    """The words or the box that an element shows before its content."""
    if (is_ticked := _is_ticked(node)) is not None:
        return box(is_ticked)
    is_empty = not node.text and len(node) == 0
    match node.tag:
        case "input" if node.get("type", "").lower() not in UNREAD_INPUTS:
            return f" {node.get('value', '')} "
        case "select":
            chosen = (option for option in node.iter("option") if "selected" in option.attrib)
            return f" {', '.join(option.text or '' for option in chosen)} "
        case "time" if is_empty:
            return node.get("datetime", "")
        case "ri:page" | "ri:attachment" if _is_bare_link(node.getparent()):
            return node.get("ri:content-title") or node.get("ri:filename", "")
    return ""


def _is_ticked(node: etree._Element) -> bool | None:
    """None if it is no box."""
    classes = node.get("class", "").split()
    if node.tag == "input" and node.get("type", "").lower() in {"checkbox", "radio"}:
        return "checked" in node.attrib
    if "aria-checked" in node.attrib:
        return node.get("aria-checked") == "true"
    if node.tag == "ac:task-status":  # Confluence, as it stores a page
        return (node.text or "").strip() == "complete"
    if "data-inline-task-id" in node.attrib:  # Confluence, as it exports one
        return "checked" in classes
    if "checkbox-on" in classes or "checkbox-off" in classes:  # Notion
        return "checkbox-on" in classes
    return None


def _is_bare_link(link: etree._Element | None) -> bool:
    """Confluence shows a link with no words of its own by its target's name."""
    return link is not None and link.tag == "ac:link" and len(link) == 1
