# Configs see this module's names, and many use these two without importing them.
import os
import sys


class TestingConfig:
    name = "<unnamed>"
    parent = test_format = test_source_root = test_exec_root = parallelism_group = recursiveExpansionLimit = None
    unsupported = standalone_tests = False
    pipefail = True
    root = property(lambda self: self)

    @staticmethod
    def fromdefaults(lit_config):
        config = TestingConfig()
        config.environment = dict(lit_config.base_environment)
        config.substitutions = []
        for name in ("suffixes", "excludes", "available_features", "limit_to_features"):
            setattr(config, name, set())
        return config

    def finish(self, lit_config):
        self.name = str(self.name)
        self.suffixes, self.excludes = set(self.suffixes), set(self.excludes)
        self.substitutions = list(self.substitutions)


class SubstituteCaptures(str):
    pass
