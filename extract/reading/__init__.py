"""From bytes to a Document, its template and its Markdown."""
