"""A document as a page, terminal text, Markdown, CSV, a card or an HTML file."""
