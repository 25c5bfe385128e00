import sys


class LitConfig:
    def __init__(self, path, quiet, noExecute, debug, order, params, per_test_coverage):
        vars(self).update((name, value) for name, value in locals().items() if name != "self")
        self.isWindows = self.useValgrind = self.valgrindLeakCheck = False
        self.numErrors = self.numWarnings = self.maxIndividualTestTime = 0
        self.parallelism_groups = {}

    def load_config(self, config, path):
        config.load_from_path(path, self)
        return config

    def getBashPath(self):
        import shutil

        return shutil.which("bash") or ""

    def substitute(self, text):
        return text % self.params

    def _say(self, severity, message):
        caller = sys._getframe(2)
        if not self.quiet or severity in ("error", "fatal"):
            print(f"mirlit: {caller.f_code.co_filename}:{caller.f_lineno}: {severity}: {message}", file=sys.stderr)

    def note(self, message):
        self._say("note", message)

    def warning(self, message):
        self._say("warning", message)
        self.numWarnings += 1

    def error(self, message):
        self._say("error", message)
        self.numErrors += 1

    def fatal(self, message):
        self._say("fatal", message)
        sys.exit(2)
