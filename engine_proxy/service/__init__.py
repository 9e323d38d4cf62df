"""Questions in, explanations out: the jobs, the worker process and the log."""
