"""How much of a document is read. Anything larger is refused before the work begins."""

MAX_FILE_BYTES = 1 << 28
MAX_CHARACTERS = 1 << 26
# Of a Word file or a workbook, pictures aside.
MAX_UNPACKED_BYTES = 1 << 27
MAX_PAGES = 2_000
# Of the instructions that draw one page of a PDF.
MAX_PAGE_BYTES = 1 << 24
# Of JSON and HTML.
MAX_NESTING = 200
# What one merged cell may span.
MAX_COLUMNS = 100
