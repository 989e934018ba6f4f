"""The warm process: it imports everything once, then forks a keeper for each attempt. Linux only.

It is single-threaded, and never reads a job. Standard input is a socket, over which the grading
process passes one end of a new socket for each attempt, and whose closing ends this process.
"""

import gc
import importlib
import os
import signal
import socket
import sys
import tempfile
import traceback
from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import psutil

from fairfold_grader.runner import preload, wire
from fairfold_grader.runner.jobs import Limits, Protections
from fairfold_grader.runner.keeper import Ward, keep, kill_all, temporary_scratch
from fairfold_grader.runner.linux import kernel, landlock, namespaces, seccomp
from fairfold_grader.runner.linux.view import plan_view
from fairfold_grader.runner.usage import Scratch

if TYPE_CHECKING:
    from fairfold_grader.runner.shell import Shell

NO_NAMESPACES = 77


@dataclass(frozen=True)
class Setting:
    """What every keeper inherits."""

    protections: Protections
    grants: landlock.Grants
    temporary_folder: str


def main() -> NoReturn:
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    with control.makefile("rb", buffering=0) as stream:
        temporary_folder, hidden = wire.read_frame(stream)

    def first_process() -> int:
        kernel.die_with_parent()
        try:
            namespaces.mount_proc()
        except OSError:
            return NO_NAMESPACES
        return _serve(control, temporary_folder, hidden, contained=True)

    def contained() -> int:
        kernel.die_with_parent()
        try:
            namespaces.enter()
        except OSError:
            return NO_NAMESPACES
        return _in_child(first_process)

    # Tried in a child, because a process cannot leave namespaces that turn out to be half-working.
    code = _in_child(contained)
    if code == NO_NAMESPACES:
        _finish(lambda: _serve(control, temporary_folder, hidden, contained=False))
    os._exit(code)


def _finish(work: Callable[[], int | None]) -> NoReturn:
    """Do the work and exit, so that a fork never returns into its parent's code."""
    code = 1
    try:
        code = work() or 0
    except Exception:
        os.write(2, traceback.format_exc().encode("utf-8", "replace"))
    finally:
        os._exit(code)


def _in_child(work: Callable[[], int | None], fork: Callable[[], int] = os.fork) -> int:
    if (pid := fork()) == 0:
        _finish(work)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _serve(
    control: socket.socket, temporary_folder: str, hidden: list[str], contained: bool
) -> int:
    gc.disable()  # Imports make next to no garbage, and looking for it takes a tenth of their time.
    shell = _warm_up(temporary_folder)
    view = plan_view(hidden)
    setting = Setting(
        Protections(namespaces=contained),
        landlock.grants_for(None if contained else view),
        temporary_folder,
    )
    if contained:
        try:
            namespaces.move_into(view)
        except OSError:
            return NO_NAMESPACES
    if (probed := _probe(setting)) is None:
        return NO_NAMESPACES
    # Frozen, the libraries' objects are not visited by a child's collector, so not copied either.
    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with suppress(ConnectionError):
        control.sendall(wire.line(asdict(probed.protections)))
        while lines := socket.recv_fds(control, 1, 1)[1]:
            if _forker(probed)() == 0:
                control.close()
                _finish(lambda: _keep(lines[0], shell, probed))
            os.close(lines[0])
    return 0


def _warm_up(temporary_folder: str) -> "Shell":
    from fairfold_grader.runner.student import open_shell

    os.environ["HOME"] = "/nonexistent"
    with tempfile.TemporaryDirectory(dir=temporary_folder) as os.environ["IPYTHONDIR"]:
        shell = open_shell()
    del os.environ["IPYTHONDIR"]
    preload.everything(shell)
    return shell


def _forker(setting: Setting) -> Callable[[], int]:
    return namespaces.fork_first_process if setting.protections.namespaces else os.fork


def _probe(setting: Setting) -> Setting | None:
    """Add each layer that really applies in a child. None if the namespaces do not work."""
    header = wire.Header(Limits(), 0, 0, 0, 0)

    def works(protections: Protections) -> bool:
        def rehearse() -> None:
            scratch = Scratch(Path(setting.temporary_folder))
            if protections.namespaces:
                scratch = namespaces.furnish(header)
            _confine(replace(setting, protections=protections), header, scratch)

        return _in_child(rehearse, _forker(setting)) == 0

    on = setting.protections
    for abi, filtered in ((landlock.version(), True), (landlock.version(), False), (0, True)):
        if works(better := replace(on, landlock=abi, seccomp=filtered)):
            return replace(setting, protections=better)
    return setting if works(on) or not on.namespaces else None


def _confine(setting: Setting, header: wire.Header, scratch: Scratch) -> None:
    on = setting.protections
    if on.namespaces:
        namespaces.become_nobody(header)
    kernel.drop_privileges()
    if on.landlock:
        landlock.restrict(on.landlock, setting.grants, scratch.root, allow_tcp=on.namespaces)
    if on.seccomp:
        seccomp.restrict(own_network=on.namespaces)


def _keep(line: int, shell: "Shell", setting: Setting) -> None:
    """Be the keeper of one attempt."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    kernel.adopt_orphans()
    with suppress(OSError):  # If the machine runs short, the kernel should take this first.
        Path("/proc/self/oom_score_adj").write_bytes(b"1000")
    orders, replies = os.fdopen(line, "rb", 0), os.fdopen(os.dup(line), "wb")
    header = wire.read_frame(orders)
    contained = setting.protections.namespaces
    with (
        nullcontext(namespaces.furnish(header))
        if contained
        else temporary_scratch(setting.temporary_folder)
    ) as scratch:
        heard, said = os.pipe()
        if (pid := os.fork()) == 0:
            replies.close()
            os.close(heard)
            _finish(lambda: _study(shell, setting, header, scratch, line, said))
        os.close(said)
        ward = Ward(os.fdopen(heard, "rb"), lambda: _reap(pid), _descendants)
        try:
            keep(ward, header, scratch, orders, replies)
        finally:
            if contained:
                _kill_namespace()
            else:
                with suppress(OSError):
                    os.killpg(pid, signal.SIGTERM)
                kill_all(_descendants)
    # Sooner than the exit would, which first gives back this copy of the libraries.
    socket.socket(fileno=os.dup(line)).shutdown(socket.SHUT_WR)


def _study(
    shell: "Shell", setting: Setting, header: wire.Header, scratch: Scratch, line: int, said: int
) -> NoReturn:
    """Be the student's process."""
    from fairfold_grader.runner.student import serve

    os.setsid()
    _confine(setting, header, scratch)
    kernel.die_with_parent()
    kernel.adopt_orphans()
    os.environ["MPLCONFIGDIR"] = str(scratch.home)
    serve(shell, scratch, os.fdopen(line, "rb"), os.fdopen(said, "wb"))


def _descendants() -> list[psutil.Process]:
    return psutil.Process().children(recursive=True)


def _reap(student: int) -> int | None:
    """Collect every child that has ended, and return the student's exit code if it is one."""
    with suppress(ChildProcessError):
        while (ended := os.waitpid(-1, os.WNOHANG))[0]:
            if ended[0] == student:
                return os.waitstatus_to_exitcode(ended[1])
    return None


def _kill_namespace() -> None:
    if os.getpid() != 1:
        raise RuntimeError("only the first process of a namespace may signal all the others")
    with suppress(ProcessLookupError):
        os.kill(-1, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            os.wait()


if __name__ == "__main__":
    # The shell takes `__main__` for the notebook, so run under the module's own name.
    sys.argv = ["ipykernel_launcher.py"]
    importlib.import_module("fairfold_grader.runner.warm").main()
