"""PDF: from letters drawn on a page to paragraphs and tables, in the order of reading."""
