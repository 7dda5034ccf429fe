"""The statuses by which a dictionary or a termbase says that a term is not approved."""

import re

_UNREVIEWED = re.compile(
    "|".join(
        [
            # FieldWorks
            *("tentative", "pending", "disproved"),
            # TBX and the tools that write it
            *("deprecated", "superseded", "notrecommended", "obsolete", "forbidden", "rejected"),
            *("unprocessed", "provisional", "starterelement", "workingelement"),
            # TEI
            *("draft", "unfinished", "proposed", "candidate", "withdrawn"),
            # People
            *("(?:not|non|un)(?:reviewed|approved|verified)", "needsreview", "donotuse"),
        ]
    )
)


def is_unreviewed(status: str | None) -> bool:
    """Tell a status such as `Tentative` or `deprecatedTerm-admn-sts`."""
    return bool(_UNREVIEWED.match(re.sub(r"[\W_]", "", status or "").lower()))


def withholds(category: str, value: str) -> bool:
    """Tell whether a column or a field, named by its `column_key`, denies approval by its value."""
    if category == "forbidden":
        return value.lower() in ("true", "yes", "1")
    if category == "reliabilitycode":
        return value == "1"
    return ("status" in category or "authorization" in category) and is_unreviewed(value)
