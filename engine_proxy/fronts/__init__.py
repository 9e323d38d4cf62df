"""The protocols. Nothing here imports anything heavy before the first explanation."""
