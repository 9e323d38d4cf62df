"""NoGo: the board of Go, on which nothing may be captured and whoever cannot move has lost."""
