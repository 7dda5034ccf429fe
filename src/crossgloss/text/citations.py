"""Citation markers, which point at a source and state nothing."""

import regex

_MONTH_OR_SEASON = (
    r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
    r"(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?|Spring|Summer|Autumn|Fall|Winter"
)
_NAME = rf"(?:(?:van|von|de) )?(?!(?:{_MONTH_OR_SEASON})\b)\p{{Lu}}[\p{{L}}'’-]{{1,30}}"
_PAGES = r"(?:,? pp?\. ?|: ?)\d{1,4}(?:[-–]\d{1,4})?"
_YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"
# A bare `(Euro 2016)` is as likely a name, so a comma, a page or `et al.` must be there too.
_AUTHOR_AND_YEAR = (
    rf"{_NAME}(?:(?:,? (?:&|and) |, ){_NAME}){{0,3}}"
    rf"(?:(?: et al\.?,?|,) {_YEAR}(?:{_PAGES})?| {_YEAR}{_PAGES})"
)
NUMBERED_SOURCE = (
    r"(?i:(?:passage|source|doc(?:ument)?|ref(?:erence)?|context|chunk|excerpt)s?[ _#]{0,2}"
    r"\d{1,3}(?:(?:,? (?:and|&) |, ?|[-–])(?:passage )?\d{1,3}){0,9})"
)
_POINTER = (
    r"(?i:(?:as )?(?:mentioned|stated|described|noted|seen) in |according to |from |see |cf\. )"
)
_LABELLED = r"(?i:sources?|refs?|references?|cite|citation|forrás|quelle|vir|šaltinis): ?"
FILE_NAME = r"[\w./-]{1,100}\.(?:pdf|docx|md|txt|html|csv|xlsx|json)(?:,? (?:pp?\.|page) ?\d{1,4})?"
ADDRESS = r"(?:[^\s()]|\([^\s()]{0,200}\)){1,2000}+(?: \"[^\"]{0,200}\")?"
_LINK = rf"\[[^\[\]]{{1,200}}\]\({ADDRESS}\)"
# After such a word, `(Atlanta, 1996)` says where and when.
_EVENT = (
    r"(?i:w[io]ns?|medals?|titles?|held|hosted|born|died|founded|opened|signed|met|premiered"
    r"|played|games|olympics|championships?|cup|finals?|conference|congress|summit|treaty"
    r"|festival|battle)"
)
_PLACE_AND_YEAR = rf"(?=\({_NAME}, {_YEAR}\))(?<=\b{_EVENT}\b[^.!?]{{0,60}})"
_INSIDE = (
    rf"{_POINTER}?(?:{_AUTHOR_AND_YEAR}(?:; {_AUTHOR_AND_YEAR}){{0,9}}"
    rf"|{NUMBERED_SOURCE}|{FILE_NAME})|{_LABELLED}[^()\[\]]{{1,200}}|citation needed|ibid\.?"
)
_NOTE_NUMBERS = r"[1-9]\d{0,2}(?:(?:, ?|[-–])[1-9]\d{0,2}){0,9}"
_MARKERS = (
    r"\[\^[\w-]{1,40}\]:?",
    r"【(?=[^】]{0,100}†|\d)[^【】]{1,200}】",
    rf"\[\[?{_NOTE_NUMBERS}\]?\]\({ADDRESS}\)",
    rf"(?<!\b(?:range|interval|list|array|is|are|of|to) )\[{_NOTE_NUMBERS}\]",
    rf"\[(?:{_INSIDE})\](?:\({ADDRESS}\))?",
    rf"(?!{_PLACE_AND_YEAR})\((?:{_INSIDE})\)",
    rf"\((?:{_POINTER}|{_LABELLED})?{_LINK}(?:[,;] {_LINK}){{0,9}}\)",
    r"(?<!\])\(https?://[^\s()]{1,2000}\)",
    rf"(?<=[.,;!?])(?:<sup>\[?{_NOTE_NUMBERS}\]?</sup>|[¹²³⁴-⁹][⁰¹²³⁴-⁹]{{0,2}})",
)

# The look-ahead spares trying each pattern everywhere.
CITATION = regex.compile(r"(?=[(\[【<¹²³⁴-⁹])(?:" + "|".join(_MARKERS) + ")")
