"""Isolation on Linux: namespaces, Landlock and seccomp, each used if the kernel allows it."""
