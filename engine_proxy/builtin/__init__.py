"""The built-in agent: a search around any network, which runs as an engine of its own."""
