"""A small year of reports. Their events are given with roles, so that no reading is needed."""

import re
from itertools import pairwise

import butfor

MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><!--"
MARK = re.compile(r"\{([a-z-]+)(\??): (.*?)\}")
CHAIN = ["root-cause", "trigger", "step", "impact"]

TEXTS = {
    "login": "As {root-cause: the SAML signing certificate had expired}, {impact: users could not"
    " sign in}. {contributing: No alert watched it}. {action: We will renew it automatically}.",
    "disk": "{root-cause: The log volume ran out of disk space}. Then {step: the database crashed},"
    " and {impact: orders failed}. Backups had been paused that week.",
    "webhooks": "🌩 {root-cause: Nobody had renewed the TLS cert for the proxy}, so {impact:"
    " partners received no webhooks}.",
    "parser": "{root-cause: A bug in the CSV parser dropped quoted fields}, and {impact: invoices"
    " were wrong}.",
    "cache": "{root-cause: A bug in the image cache served other users' avatars}. {impact: Profiles"
    " showed the wrong face}.",
    "slow": "It may be that {root-cause?: a crawler was busy}. {impact: Pages were slow}.",
    "quiet": "{impact: The pump stopped at noon}. We don't know why.",
    MARKUP: f"{{root-cause: The valve {MARKUP} stuck open}}, and {{impact: the tank overflowed}}.",
}


def report(name, marked, **fields):
    """`{role: words}` marks an event, and `{role?: words}` one that is only suspected."""
    text, events = MARK.sub(r"\3", marked), []
    for number, (role, doubt, words) in enumerate(MARK.findall(marked)):
        span = {"start": text.index(words), "end": text.index(words) + len(words)}
        events.append({"id": f"e{number}", "role": role, "suspected": bool(doubt), **span})
    chain = [event for role in CHAIN for event in events if event["role"] == role]
    for event in events:
        if event["role"] == "root-cause":
            event["probability"] = 0.9
        if event["role"] == "action":
            event["addresses"] = [chain[0]["id"]]
    pairs = [{"a": a["id"], "b": b["id"]} for a, b in pairwise(chain)]
    return {"id": name, "text": text, "events": events, "pairs": pairs, **fields}


def year(**texts):
    return [
        report(name, text, meta={"date": f"2024-{month:02}-15", "team": ["web", "data"][month % 2]})
        for month, (name, text) in enumerate((TEXTS | texts).items(), start=1)
    ]


def agree(prompt):
    return "Yes"


def identify(reports, out, **options):
    return butfor.identify(reports, model=agree, method="direct", samples=1, out=out, **options)
