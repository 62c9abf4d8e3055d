"""The modes of straight running."""


def modes() -> None:
    raise NotImplementedError
