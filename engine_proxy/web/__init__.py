"""Pages: the live one, and the self-contained ones. They share a template, a script and a board."""
