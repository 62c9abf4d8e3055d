"""Sound without a device."""


def render_sound() -> None:
    raise NotImplementedError


def engine_sound() -> None:
    raise NotImplementedError
