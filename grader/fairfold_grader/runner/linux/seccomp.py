"""A seccomp filter for the few system calls that reach past the other fences."""

import ctypes
import errno
import os
import socket
import struct
from collections.abc import Sequence

from fairfold_grader.runner.linux.kernel import PR_SET_SECCOMP, prctl

LOAD, MASK, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
NUMBER, ARCHITECTURE, FIRST_ARGUMENT, SECOND_ARGUMENT = 0, 4, 16, 24
ALLOW, FAIL = 0x7FFF0000, 0x00050000
X32_CALLS = 0x40000000
MODE_FILTER = 2

MACHINES = ("x86_64", "aarch64")
AUDIT_NUMBERS = (0xC000003E, 0xC00000B7)
SOCKET, SOCKETPAIR, PRLIMIT = (41, 198), (53, 199), (302, 261)
REFUSED = {
    # The teacher's keyring.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # Sockets by another door.
    "io_uring_setup": (425, 425),
    # Memory that no limit counts, or that is another program's.
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "shmat": (30, 196),
}
# A network namespace contains these. It does not contain AF_VSOCK, for one.
CONTAINED = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK)

Steps = list[tuple[int, int, int, int]]


def restrict(contained: bool) -> None:
    """Install the filter. Outside namespaces, the process can open no socket."""
    if (name := os.uname().machine) not in MACHINES or struct.calcsize("P") != 8:
        raise OSError(errno.ENOSYS, f"no seccomp filter for {name}")
    machine = MACHINES.index(name)
    absent = (RETURN, 0, 0, FAIL | errno.ENOSYS)
    steps = [(LOAD, 0, 0, ARCHITECTURE), (IF_EQUAL, 1, 0, AUDIT_NUMBERS[machine]), absent]
    steps += [(LOAD, 0, 0, NUMBER), (IF_AT_LEAST, 0, 1, X32_CALLS), absent]
    for numbers in REFUSED.values():
        steps += [(IF_EQUAL, 0, 1, numbers[machine]), absent]
    steps += _only(SOCKET[machine], FIRST_ARGUMENT, CONTAINED if contained else ())
    if not contained:
        # A datagram pair can write to any socket file, and prlimit can end another process.
        steps += _only(SOCKETPAIR[machine], SECOND_ARGUMENT, [socket.SOCK_STREAM], mask=0xF)
        steps += _only(PRLIMIT[machine], FIRST_ARGUMENT, [0])
    install([*steps, (RETURN, 0, 0, ALLOW)])


def _only(call: int, argument: int, values: Sequence[int], mask: int = 0xFFFFFFFF) -> Steps:
    """Refuse the call unless its argument is one of the values."""
    steps = [(LOAD, 0, 0, argument), (MASK, 0, 0, mask)]
    for value in values:
        steps += [(IF_EQUAL, 0, 1, value), (RETURN, 0, 0, ALLOW)]
    return [(IF_EQUAL, 0, len(steps) + 1, call), *steps, (RETURN, 0, 0, FAIL | errno.EACCES)]


def install(steps: Steps) -> None:
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    prctl(PR_SET_SECCOMP, MODE_FILTER, struct.pack("HP", len(steps), ctypes.addressof(code)))
