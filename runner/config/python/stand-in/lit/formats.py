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
    def __init__(self, execute_external=False, extra_substitutions=(), preamble_commands=(), force_execute_external=False):
        vars(self).update((name, value) for name, value in locals().items() if name != "self")

    def execute(self, test, lit_config):
        """The runner does this itself. The method is here to tell whether a subclass replaces it."""
