"""Runs one test through its own format, in a forked process that the runner can end."""
import json
import os
import signal
import traceback

import lit.formats
import lit.Test


def describe(result):
    code = result.code
    described = dict(
        verdict=dict(name=code.name, label=code.label, isFailure=code.isFailure),
        output=result.output.decode(errors="replace") if isinstance(result.output, bytes) else str(result.output),
        elapsed=result.elapsed or 0,
    )
    if result.metrics:
        described["metrics"] = {name: dict(text=value.format(), data=value.todata()) for name, value in result.metrics.items()}
    if result.microResults:
        described["microResults"] = {name: describe(each) for name, each in result.microResults.items()}
    return described


def result_of(test, lit_config):
    try:
        # An older format returns a tuple.
        returned = test.config.test_format.execute(test, lit_config)
        test.setResult(returned if isinstance(returned, lit.Test.Result) else lit.Test.Result(*returned))
    except (Exception, SystemExit):
        test.setResult(lit.Test.Result(lit.Test.UNRESOLVED, f"Exception during script execution:\n{traceback.format_exc()}\n"))
    described = describe(test.result)
    if getattr(test, "gtest_json_file", None):
        cases, _ = lit.formats.GoogleTest.post_process_shard_results([test], [test])
        described["parts"] = [dict(path="/".join(case.path_in_suite), result=describe(case.result)) for case in cases]
    return described


def run_test(test, lit_config, on_end, result_file, expects_failure, settings):
    """Returns the id of the process that runs the test. Its parent, a fork too, calls on_end when it is gone."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    reader, writer = os.pipe()
    if os.fork():
        os.close(writer)
        with open(reader) as pipe:
            return int(pipe.readline())
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        leader = os.fork()
        if leader:
            on_end(os.waitpid(leader, 0)[1] == 0)
            os._exit(0)
        os.setsid()
        os.write(writer, b"%d\n" % os.getpid())
        # The runner enforces the timeout. Newer releases refuse to have the one on lit_config set.
        test.config.maxIndividualTestTime = lit_config._maxIndividualTestTime = 0
        test.config.environment.update(settings.get("environment", {}))
        test.exclude_xfail = settings.get("excludesXfail", False)
        test.xfails += ["*"] if expects_failure else []
        test.xfail_not = expects_failure is False
        with open(result_file, "w") as file:
            json.dump(result_of(test, lit_config), file)
        os._exit(0)
    finally:
        os._exit(1)
