"""What the GTP and UCI fronts share. Nothing here imports anything heavy before the first explanation."""
