"""The built-in lessons, as Markdown files."""
