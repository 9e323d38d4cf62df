"""What `setup` and `doctor` do: find engines, store them, write launchers, and check the result."""
