# Configs see this module's names, and many use these two without importing them.
import os
import sys


class TestingConfig:
    name = "<unnamed>"
    parent = test_format = test_source_root = test_exec_root = parallelism_group = recursiveExpansionLimit = None
    unsupported = standalone_tests = False
    pipefail = True
    maxIndividualTestTime = 0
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
        """A config may assign any iterable, and the next one expects these types."""
        for field, kind in dict(name=str, suffixes=set, excludes=set, substitutions=list).items():
            setattr(self, field, kind(getattr(self, field)))


class SubstituteCaptures(str):
    pass
