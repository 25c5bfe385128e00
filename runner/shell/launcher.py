"""Starts programs for one worker, one at a time, and relays their output. See launcher.ts for why, and the format."""
import os
import sys
from _signal import SIGKILL, SIGPIPE, SIGXFSZ  # `signal` would double the start-up.
from fcntl import fcntl
from select import POLLHUP, POLLIN, poll
from struct import Struct
from time import monotonic

RUNNING = 1000
OPEN, DRAINED, GONE = 0, 1, 2
QUIET_MILLISECONDS = 150
REPORT_MILLISECONDS = 200
REPORT_BYTES = 1 << 20
F_SETPIPE_SZ = 1031
HEADER = Struct("5i")
requests, reports = sys.stdin.buffer, sys.stdout.buffer
env = {}
space = memoryview(bytearray(1 << 16))
events = poll()
events.register(0, POLLIN)


def report(pid, status=RUNNING, stage=OPEN, out=b"", err=b""):
    reports.write(HEADER.pack(pid, status, stage, len(out), len(err)) + out + err)
    reports.flush()


def start(cwd, path, stdin, streams, count, *words):
    """Returns the program's id, and a place for the output of each of its pipes."""
    count = int(count)
    if len(words) > count:
        env.clear()
        env.update(word.split(b"=", 1) for word in words[count:])
    pipes = [os.pipe(), os.pipe()] if streams == b"2" else [os.pipe()]
    actions = [
        (os.POSIX_SPAWN_OPEN, 0, stdin, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_DUP2, pipes[0][1], 1),
        (os.POSIX_SPAWN_DUP2, pipes[-1][1], 2),
    ]
    try:
        os.chdir(cwd)
        pid = os.posix_spawn(path, words[:count], env, file_actions=actions, setsid=True, setsigdef=(SIGPIPE, SIGXFSZ))
    except (OSError, ValueError, NotImplementedError):
        pid = 0
    output = {}
    for reader, writer in pipes:
        os.close(writer)
        output[reader] = bytearray()
    return pid, output


def signal_group(pid, number):
    try:
        os.killpg(pid, number)
    except OSError:
        return False
    return True


def wait_quietly(readers):
    """Most programs end soon, and their output is cheaper to read in one piece than as it is written."""
    try:
        for reader in readers:
            fcntl(reader, F_SETPIPE_SZ, REPORT_BYTES)
    except OSError:
        return
    events.poll(QUIET_MILLISECONDS)


def follow(pid, output):
    status = RUNNING
    due = monotonic() + REPORT_MILLISECONDS / 1000
    exit_notice = os.pidfd_open(pid)
    events.register(exit_notice, POLLIN)
    wait_quietly(output)
    for reader in output:
        events.register(reader, POLLIN)
    watched = 1 + len(output)
    while watched:
        for ready, event in events.poll(REPORT_MILLISECONDS):
            if ready == 0:
                raise BrokenPipeError  # The worker asks for nothing while a program runs, so it has hung up.
            if ready == exit_notice:
                status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            elif event & POLLIN:
                size = os.readv(ready, (space,))
                output[ready] += space[:size]
                if size == len(space) or not event & POLLHUP:
                    continue
            watched -= 1
            events.unregister(ready)
            os.close(ready)
        if watched and (monotonic() > due or sum(map(len, output.values())) > REPORT_BYTES):
            report(pid, status, OPEN, *output.values())
            output = {reader: bytearray() for reader in output}
            due = monotonic() + REPORT_MILLISECONDS / 1000
    report(pid, status, DRAINED if signal_group(pid, 0) else GONE, *output.values())


# This needs Linux 5.3 and Python 3.9. Elsewhere it fails here, and the worker goes on starting programs itself.
os.close(os.pidfd_open(os.getpid()))
report(0)
while size := requests.readline():
    pid, output = start(*requests.read(int(size)).split(b"\0"))
    if not pid:
        for reader in output:
            os.close(reader)
        report(0)
        continue
    try:
        follow(pid, output)
    except BrokenPipeError:
        signal_group(pid, SIGKILL)
        break
# The worker waits for this, and there is nothing to tidy.
os._exit(0)
