"""Processes, files, caches and compiling. It knows no game and no agent."""
