import sys

LEVELS = ["fatal", "error", "warning", "note"]


class LitConfig:
    def __init__(
        self, progname, path, quiet, diagnostic_level, noExecute, debug, order, params, per_test_coverage, gtest_sharding, maxRetriesPerTest, update_tests
    ):
        vars(self).update((name, value) for name, value in locals().items() if name != "self")
        self.isWindows = self.useValgrind = self.valgrindLeakCheck = self.echo_all_commands = False
        self.numErrors = self.numWarnings = self.maxIndividualTestTime = 0
        self.parallelism_groups = {}
        self.valgrindArgs = []
        self.test_updaters = []

    def load_config(self, config, path):
        config.load_from_path(path, self)
        return config

    def getBashPath(self):
        import shutil

        return shutil.which("bash") or ""

    def substitute(self, text):
        return text % self.params

    def diagnostic_level_enabled(self, severity):
        return self.debug if severity == "debug" else LEVELS.index(severity) <= LEVELS.index(self.diagnostic_level)

    def _say(self, severity, message):
        caller = sys._getframe(2)
        if self.diagnostic_level_enabled(severity):
            print(f"mirlit: {caller.f_code.co_filename}:{caller.f_lineno}: {severity}: {message}", file=sys.stderr)

    def dbg(self, message):
        self._say("debug", message)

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
