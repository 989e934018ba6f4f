"""A seccomp filter for the few system calls that reach past the other fences."""

import ctypes
import errno
import os
import socket
import struct

from fairfold_grader.runner.linux.kernel import PR_SET_SECCOMP, prctl

LOAD, IF_EQUAL, IF_AT_LEAST, RETURN = 0x20, 0x15, 0x35, 0x06
NUMBER, ARCHITECTURE, FIRST_ARGUMENT = 0, 4, 16
ALLOW, FAIL = 0x7FFF0000, 0x00050000
X32_CALLS = 0x40000000
MODE_FILTER = 2

# For each machine: its audit number, `socket`, and the calls that fail. Those are add_key,
# request_key and keyctl (the teacher's keyring), io_uring_setup (sockets by another door), and
# memfd_create, memfd_secret and shmget (memory that no limit counts).
MACHINES = {
    "x86_64": (0xC000003E, 41, (248, 249, 250, 425, 319, 447, 29)),
    "aarch64": (0xC00000B7, 198, (217, 218, 219, 425, 279, 447, 194)),
}
# A network namespace contains these. It does not contain AF_VSOCK, for one.
CONTAINED = (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK)


def restrict(own_network: bool) -> None:
    """Install the filter. Without a network of its own, the process can open no socket."""
    if (machine := os.uname().machine) not in MACHINES or struct.calcsize("P") != 8:
        raise OSError(errno.ENOSYS, f"no seccomp filter for {machine}")
    architecture, socket_call, refused = MACHINES[machine]
    steps = [(LOAD, 0, 0, ARCHITECTURE), (IF_EQUAL, 1, 0, architecture)]
    steps += [(RETURN, 0, 0, FAIL | errno.ENOSYS), (LOAD, 0, 0, NUMBER)]
    steps += [(IF_AT_LEAST, 0, 1, X32_CALLS), (RETURN, 0, 0, FAIL | errno.ENOSYS)]
    for number in refused:
        steps += [(IF_EQUAL, 0, 1, number), (RETURN, 0, 0, FAIL | errno.ENOSYS)]
    steps += [(IF_EQUAL, 1, 0, socket_call), (RETURN, 0, 0, ALLOW), (LOAD, 0, 0, FIRST_ARGUMENT)]
    for family in CONTAINED if own_network else ():
        steps += [(IF_EQUAL, 0, 1, family), (RETURN, 0, 0, ALLOW)]
    steps += [(RETURN, 0, 0, FAIL | errno.EACCES)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    prctl(PR_SET_SECCOMP, MODE_FILTER, struct.pack("HP", len(steps), ctypes.addressof(code)))
