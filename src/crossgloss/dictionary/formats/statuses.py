"""The statuses by which a dictionary or a termbase says that a term is not approved."""

import re

_UNREVIEWED = re.compile(
    "|".join(
        [
            # FieldWorks
            *("tentative", "pending", "disproved"),
            # TBX and the tools that write it
            *("deprecated", "superseded", "notrecommended", "obsolete", "forbidden", "rejected"),
            *("unprocessed", "provisional", "starterelement", "workingelement", "unapproved"),
            # TEI
            *("draft", "unfinished", "proposed", "candidate", "withdrawn"),
            "notreviewed",
        ]
    )
)


def is_unreviewed(status: str | None) -> bool:
    """Tell a status such as `Tentative` or `deprecatedTerm-admn-sts`."""
    return bool(_UNREVIEWED.match(re.sub(r"[\W_]", "", status or "").lower()))
