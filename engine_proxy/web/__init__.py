"""One page, which serves as study board, live view and report. Each shows games as trees of moves."""
