"""Physics and sound synthesis. No Qt, no user files, no devices."""

import os

# Numba colours the message of every overload that it tries and rejects: 3% of a compilation.
os.environ.setdefault("NUMBA_DISABLE_ERROR_MESSAGE_HIGHLIGHTING", "1")
