class TestFormat:
    def __init__(self, *args, **options):
        pass


class FileBasedTest(TestFormat):
    pass


class ExecutableTest(FileBasedTest):
    pass


class GoogleTest(TestFormat):
    pass


class ShTest(FileBasedTest):
    def __init__(self, execute_external=False, extra_substitutions=(), preamble_commands=()):
        self.execute_external = execute_external
        self.extra_substitutions = extra_substitutions
        self.preamble_commands = preamble_commands

    def execute(self, test, lit_config):
        """The runner does this itself. The method is here to tell whether a subclass replaces it."""
