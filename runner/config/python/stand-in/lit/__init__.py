"""Just enough of lit's package to evaluate a config whose tests are RUN lines, where the real one is not installed."""
from lit import Test, formats, util

IS_STAND_IN = True
__versioninfo__ = (21, 1, 8)
__version__ = "21.1.8"
