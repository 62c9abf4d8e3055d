"""Standard test drives."""


def manoeuvre() -> None:
    raise NotImplementedError
