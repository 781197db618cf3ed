"""Taking from this process, for good, every right that a submission has no need of. Linux only.

Landlock decides which files it may open. A seccomp filter lists the system calls that it may
make, and those leave out sockets, new processes, signals to others and changes to files' modes.
"""

import errno
import os
import resource
import site
import sys
import sysconfig
import termios
from pathlib import Path
from typing import Any

import pyseccomp as seccomp
from landlock import FSAccess, Ruleset

MEMORY, FILE_SIZE = 2 * 2**30, 100 * 2**20  # bytes
SYSTEM = (
    "/lib /lib64 /usr/lib /usr/lib64 /usr/share/fonts /usr/share/zoneinfo /etc/ld.so.cache "
    "/dev/urandom /proc/cpuinfo /sys/devices/system/cpu"
)
CALLS = """read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 pipe2 fsync ftruncate
stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getdents64
getcwd chdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask
brk mmap munmap mremap mprotect madvise futex set_robust_list rseq sched_yield sched_getaffinity
rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall exit exit_group
clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday times getrusage getrandom
getpid getppid gettid getuid geteuid getgid getegid uname sysinfo getcpu
poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait recvfrom"""
CLONE_THREAD = 0x10000


def readable() -> list[Path]:
    """Python, its libraries and this package. Not `sys.path`, which may hold the whole course."""
    python = [sysconfig.get_path("stdlib"), Path(sys.base_prefix, "lib"), *site.getsitepackages()]
    places: list[Any] = [
        *SYSTEM.split(),
        *python,
        site.getusersitepackages(),
        Path(__file__).parents[2],
    ]
    return [path for path in map(Path, places) if path.exists()]


def _restrict_files(scratch: Path) -> None:
    rules = Ruleset()
    for path in readable():
        rules.allow(path, rules=FSAccess.READ_FILE | FSAccess(FSAccess.READ_DIR * path.is_dir()))
    rules.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    rules.allow(scratch)
    rules.apply()


def _restrict_calls() -> None:
    def equal(argument: int, value: int, mask: int = 2**64 - 1) -> seccomp.Arg:
        return seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value)

    only_if = [
        ("clone", equal(0, CLONE_THREAD, CLONE_THREAD)),
        ("tgkill", equal(0, os.getpid())),
        ("prlimit64", equal(2, 0)),  # reading a limit, never setting one
        ("fcntl", seccomp.Arg(1, seccomp.LE, 4)),  # flags and copies; 8 would aim a signal
        ("fcntl", equal(1, 1030)),  # F_DUPFD_CLOEXEC
        ("ioctl", equal(1, termios.FIOCLEX)),
        # Before Linux 6.2, Landlock lets a file that is opened for reading be emptied.
        ("openat", equal(2, 0, os.O_TRUNC)),
        ("openat", equal(2, os.O_WRONLY, os.O_ACCMODE)),
        ("openat", equal(2, os.O_RDWR, os.O_ACCMODE)),
        ("sendto", equal(4, 0)),  # with no address: to the grader alone
    ]
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for call in CALLS.split():
        rules.add_rule(seccomp.ALLOW, call)
    for call, condition in only_if:
        rules.add_rule(seccomp.ALLOW, call, condition)
    # A filter cannot read clone3's flags. This answer sends the C library back to clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    rules.load()


def confine(scratch: Path) -> None:
    """Call this while the process has a single thread."""
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    limits = {
        resource.RLIMIT_AS: in_use + MEMORY,
        resource.RLIMIT_FSIZE: FILE_SIZE,
        resource.RLIMIT_CORE: 0,
    }
    for kind, most in limits.items():
        resource.setrlimit(kind, (most, most))
    _restrict_files(scratch)
    _restrict_calls()
