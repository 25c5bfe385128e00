"""Evaluates lit configs for the runner, and runs test formats that are written in Python. See ../python.ts."""
# Every run waits for this script to start, so modules that are rarely needed are imported where they are used.
import collections.abc  # Under lit, a config that imports only the package can use these three.
import gc
import importlib.machinery
import importlib.util
import json
import os
import signal
import sys

# The objects made so far live until exit. Freezing them saves the garbage collector from scanning them.
gc.freeze()
CHANNEL = 3
setup = json.loads(sys.argv[1])
os.set_inheritable(CHANNEL, False)
signal.signal(signal.SIGINT, signal.SIG_DFL)
here = sys.path.pop(0)
objects = []  # A handle is an index into this.
suites = {}


class Refusal(Exception):
    """Shown to the user with no traceback."""


def read_build_folder(folder):
    """Running llvm-lit under another name sets its parameters and sys.path, and starts no test."""
    import runpy

    script = os.path.join(folder, "bin", "llvm-lit")
    if not os.path.isfile(script):
        raise Refusal(f"--build-dir: there is no '{script}'")
    return runpy.run_path(script, run_name="llvm_lit").get("builtin_parameters", {})


def load_config_file(config, path, lit_config):
    """Stands in for lit's own loader, so that a byte-order mark is accepted and an error names its line."""
    scope = {**vars(sys.modules[type(config).__module__]), "config": config, "lit_config": lit_config, "__file__": path}
    config.mirlit_files = [*getattr(config, "mirlit_files", []), path]
    try:
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec"), scope)
    except SystemExit as stop:
        if stop.args:
            raise Refusal(f"'{path}' stopped the run") from None
    except Refusal:
        raise
    except Exception as error:
        import traceback

        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == path]
        line = lines[-1] if lines else getattr(error, "lineno", None) or 1
        hint = ""
        if IS_STAND_IN and isinstance(error, (ImportError, AttributeError)) and "lit" in str(error):
            hint = f"\nThis config needs lit's own package. {HOW_TO_GET_LIT}"
        elif config.mirlit_files == [path] and os.path.exists(os.path.join(os.path.dirname(path), "lit.site.cfg.py.in")):
            hint = "\nThis config needs the site config that a build writes. Pass --build-dir."
        raise Refusal(f"{path}:{line}: {type(error).__name__}: {error}{hint}") from None
    config.finish(lit_config)


HOW_TO_GET_LIT = "Pass --build-dir, or add llvm/utils/lit to PYTHONPATH."


def start():
    global lit, lit_config, IS_STAND_IN
    build_folder = setup.get("targets", {}).get("buildDir")
    params = read_build_folder(build_folder) if build_folder else {}
    try:
        import lit.LitConfig
    except ImportError:
        sys.modules.pop("lit", None)
        sys.dont_write_bytecode = True
        sys.path.insert(0, os.path.join(here, "stand-in"))
        import lit.LitConfig
    import lit.formats
    import lit.TestingConfig

    IS_STAND_IN = hasattr(lit, "IS_STAND_IN")
    lit.TestingConfig.TestingConfig.load_from_path = load_config_file
    # The runner enforces timeouts, so psutil is not needed.
    lit.LitConfig.LitConfig.maxIndividualTestTimeIsSupported = (True, "")
    offered = dict(
        progname="mirlit",
        path=setup.get("searchPath", []),
        quiet=setup.get("diagnosticLevel") == "error",
        diagnostic_level=setup.get("diagnosticLevel", "note"),
        useValgrind=False,
        valgrindLeakCheck=False,
        valgrindArgs=[],
        noExecute=setup.get("noExecute", False),
        debug=setup.get("debug", False),
        isWindows=False,
        order=setup.get("order", "smart"),
        params={**params, **setup.get("params", {})},
        config_prefix=setup.get("configPrefix"),
        maxRetriesPerTest=setup.get("retries"),
        per_test_coverage=setup.get("perTestCoverage", False),
        gtest_sharding=setup.get("gtestSharding", True),
        update_tests=setup.get("updateTests", False),
    )
    # Where each suite has its own timeout, any other value here would override it.
    testing_config = lit.TestingConfig.TestingConfig.__init__
    if "maxIndividualTestTime" in getattr(getattr(testing_config, "__code__", None), "co_names", ()):
        offered["maxIndividualTestTime"] = None
    # The parameters differ between lit's versions.
    constructor = lit.LitConfig.LitConfig.__init__.__code__
    taken = constructor.co_varnames[: constructor.co_argcount + constructor.co_kwonlyargcount]
    lit_config = lit.LitConfig.LitConfig(**{name: value for name, value in offered.items() if name in taken})
    if IS_STAND_IN:
        lit_config.base_environment = setup["environment"]


def keep(value):
    objects.append(value)
    return len(objects) - 1


def inherits(test_format, *methods):
    own = (getattr(getattr(test_format, name, None), "__func__", None) for name in methods)
    return all(method is getattr(lit.formats.ShTest, name, None) for method, name in zip(own, methods))


def timeout_of(config):
    seconds = getattr(config, "maxIndividualTestTime", None)
    if seconds is not None and (not isinstance(seconds, int) or seconds < 0):
        raise Refusal(f"{config.mirlit_files[-1]}: maxIndividualTestTime must be a whole number of seconds, not {seconds!r}")
    return seconds or None


def describe(config):
    test_format, group = config.test_format, config.parallelism_group
    is_plain = inherits(test_format, "execute", "getTestsInDirectory", "getTestsForPath") and not callable(group)
    substitutions = [*getattr(test_format, "extra_substitutions", []), *config.substitutions]
    return dict(
        listing="none" if test_format is None else "suffixes" if is_plain else "python",
        standalone=bool(getattr(config, "standalone_tests", False)),
        config=dict(
            files=config.mirlit_files,
            pythonHandle=keep(config),
            suffixes=list(config.suffixes),
            excludes=list(config.excludes),
            features=[str(feature) for feature in config.available_features],
            limitToFeatures=list(config.limit_to_features),
            substitutions=[
                dict(pattern=getattr(key, "pattern", key), replacement=str(value), captures=type(value).__name__ == "SubstituteCaptures")
                for key, value in substitutions
            ],
            recursionLimit=config.recursiveExpansionLimit,
            environment={name: str(value) for name, value in config.environment.items()},
            unsupported=bool(config.unsupported),
            shell="bash" if getattr(test_format, "execute_external", False) else "internal",
            pipefail=bool(config.pipefail),
            preamble=list(getattr(test_format, "preamble_commands", [])),
            timeout=timeout_of(config),
            retries=getattr(config, "test_retry_attempts", None),
            parallelismGroup=None if callable(group) else group,
            llc="external",
            filecheck="builtin",
            forcedTools=[],
            keptTools=[],
        ),
    )


def load_suite(path, release):
    if IS_STAND_IN:
        lit.claim_release(release)
    folder = os.path.dirname(path)
    config_map = lit_config.params.get("config_map") or {}
    config = lit.TestingConfig.TestingConfig.fromdefaults(lit_config)
    config.load_from_path(config_map.get(path) or config_map.get(os.path.realpath(path)) or path, lit_config)
    roots = [os.path.realpath(root or folder) for root in (config.test_source_root, config.test_exec_root)]
    described = describe(config)
    suites[described["config"]["pythonHandle"]] = roots
    package_release = None if IS_STAND_IN else lit.__versioninfo__[0]
    return dict(described, name=config.name, sourceRoot=roots[0], execRoot=roots[1], packageRelease=package_release)


def load_local(parent, path):
    import copy

    config = copy.deepcopy(objects[parent])
    config.load_from_path(path, lit_config)
    return describe(config)


def list_tests(suite_handle, config_handle, path, is_folder):
    config = objects[config_handle]
    test_format = config.test_format
    if IS_STAND_IN:
        what = "a parallelism group that is a function" if type(test_format) is lit.formats.ShTest else f"the test format {type(test_format).__name__}"
        raise Refusal(f"{config.mirlit_files[-1]}: {what} needs lit's own package. {HOW_TO_GET_LIT}")
    lit.Test.read_test_times = lambda suite: {}
    suite = lit.Test.TestSuite(objects[suite_handle].name, *suites[suite_handle], objects[suite_handle])
    parts = tuple(filter(None, path.split("/")))
    if is_folder:
        tests = test_format.getTestsInDirectory(suite, parts, lit_config, config)
    elif getattr(config, "standalone_tests", False) or not hasattr(test_format, "getTestsForPath"):
        tests = [lit.Test.Test(suite, parts, config)]
    else:
        tests = test_format.getTestsForPath(suite, parts, lit_config, config)

    def listed(test):
        group = test.config.parallelism_group
        return dict(
            path="/".join(test.path_in_suite),
            config=describe(test.config),
            parallelismGroup=group(test) if callable(group) else group,
            pythonHandle=None if inherits(test.config.test_format, "execute") else keep(test),
        )

    return [listed(test) for test in tests]


def totals():
    return dict(
        errors=lit_config.numErrors,
        warnings=lit_config.numWarnings,
        timeout=lit_config.maxIndividualTestTime,
        perTestCoverage=bool(getattr(lit_config, "per_test_coverage", False)),
        parallelismGroups=lit_config.parallelism_groups,
    )


def execute(handle, *args):
    import runpy

    run_test = runpy.run_path(os.path.join(here, "run_test.py"))["run_test"]
    # The reply with the negated id says that the test has ended.
    return run_test(objects[handle], lit_config, lambda has_result: reply(-request["id"], value=has_result), *args)


def reply(id, **fields):
    sys.stdout.flush()
    sys.stderr.flush()
    with open(CHANNEL, "wb", closefd=False) as channel:
        channel.write(json.dumps(dict(fields, id=id), default=str).encode() + b"\n")


lit_config = None
for line in open(CHANNEL, "rb", closefd=False):
    request = json.loads(line)
    try:
        if lit_config is None:
            start()
        reply(request["id"], value=globals()[request["name"]](*request["args"]))
    except Refusal as refusal:
        reply(request["id"], error=str(refusal))
    except (Exception, SystemExit):
        import traceback

        reply(request["id"], error=f"the suite's Python code failed:\n{traceback.format_exc().rstrip()}")
