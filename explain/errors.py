"""The errors that users see. Each message is one line that names the cause."""


class ExplainError(Exception):
    """Base of every error that this project raises on purpose."""


class InputError(ExplainError):
    """A position, move, file or setting was refused."""


class EvaluatorError(ExplainError):
    """A model, device or engine could not be loaded, or died."""
