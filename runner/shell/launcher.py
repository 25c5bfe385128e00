"""Starts programs for one worker, one at a time, and relays their output. See launcher.ts for why, and the format."""
import fcntl
import os
import select
import struct
import sys
import time
from _signal import SIGKILL, SIGPIPE, SIGXFSZ  # `signal` would double the start-up.

RUNNING = 1000
OPEN, DRAINED, GONE = 0, 1, 2
QUIET_SECONDS = 0.15
REPORT_SECONDS = 0.2
REPORT_BYTES = 1 << 20
F_SETPIPE_SZ = 1031
requests, reports = sys.stdin.buffer, sys.stdout.buffer
env = {}


def report(pid, status=RUNNING, stage=OPEN, out=b"", err=b""):
    reports.write(struct.pack("5i", pid, status, stage, len(out), len(err)) + out + err)
    reports.flush()


def start(cwd, path, stdin, streams, count, *words):
    """Returns the program's id, and the reading end of each of its output pipes."""
    pipes = [os.pipe() for _ in range(int(streams))]
    actions = [
        (os.POSIX_SPAWN_OPEN, 0, stdin, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_DUP2, pipes[0][1], 1),
        (os.POSIX_SPAWN_DUP2, pipes[-1][1], 2),
    ]
    args, variables = words[: int(count)], words[int(count) :]
    if variables:
        env.clear()
        env.update(word.split(b"=", 1) for word in variables)
    try:
        os.chdir(cwd)
        pid = os.posix_spawn(path, args, env, file_actions=actions, setsid=True, setsigdef=(SIGPIPE, SIGXFSZ))
        return pid, [reader for reader, _ in pipes]
    except (OSError, ValueError, NotImplementedError):
        for reader, _ in pipes:
            os.close(reader)
        return 0, []
    finally:
        for _, writer in pipes:
            os.close(writer)


def signal_group(pid, number):
    try:
        os.killpg(pid, number)
    except OSError:
        return False
    return True


def enlarge(pipe):
    try:
        return fcntl.fcntl(pipe, F_SETPIPE_SZ, REPORT_BYTES)
    except OSError:
        return 0


def follow(pid, readers):
    exit_notice = os.pidfd_open(pid)
    output = {reader: bytearray() for reader in readers}
    watched = {exit_notice, *readers}
    status = RUNNING
    due = time.monotonic() + REPORT_SECONDS
    # Most programs end soon, and their output is cheaper to read in one piece than as it is written.
    if all(map(enlarge, readers)):
        select.select([0, exit_notice], [], [], QUIET_SECONDS)
    while watched:
        for ready in select.select([0, *watched], [], [], REPORT_SECONDS)[0]:
            if ready == 0:
                raise BrokenPipeError  # The worker asks for nothing while a program runs, so it has hung up.
            if ready == exit_notice:
                status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            elif chunk := os.read(ready, 1 << 17):
                output[ready] += chunk
                continue
            watched.remove(ready)
            os.close(ready)
        if watched and (time.monotonic() > due or sum(map(len, output.values())) > REPORT_BYTES):
            report(pid, status, OPEN, *output.values())
            output = {reader: bytearray() for reader in readers}
            due = time.monotonic() + REPORT_SECONDS
    report(pid, status, DRAINED if signal_group(pid, 0) else GONE, *output.values())


# This needs Linux 5.3 and Python 3.9. Elsewhere it fails here, and the worker goes on starting programs itself.
os.close(os.pidfd_open(os.getpid()))
report(0)
while size := requests.readline():
    pid, readers = start(*requests.read(int(size)).split(b"\0"))
    if not pid:
        report(0)
        continue
    try:
        follow(pid, readers)
    except BrokenPipeError:
        signal_group(pid, SIGKILL)
        break
