"""A manoeuvre over many set-ups."""


def sweep() -> None:
    raise NotImplementedError
