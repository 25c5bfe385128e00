"""Just enough of lit's package to evaluate a config whose tests are RUN lines, where the real one is not installed.

It has the members of every release at once.
"""
from lit import Test, formats, util

IS_STAND_IN = True


def claim_release(release):
    """Configs choose between forms by the version."""
    global __versioninfo__, __version__
    __versioninfo__ = (release, 1, 0) if release else (21, 1, 8)
    __version__ = ".".join(map(str, __versioninfo__))
