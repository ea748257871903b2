"""The process that holds a toolchain's Python bindings.

It runs as a script under the toolchain's own interpreter, so it imports only the standard library
and the bindings. It imports them once and forks a child to serve requests; when the compiler takes
that child down, the next one is ready in milliseconds.

Usage: worker.py PACKAGE REQUEST_FD REPLY_FD [SEARCH_PATH]
"""

import ctypes
import functools
import gc
import importlib
import io
import os
import pickle
import resource
import signal
import sys
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

HOST_HAS_LEFT = 90


class Refused(Exception):
    """Its arguments are the step at which the compiler reported an error, and the error."""


def attempt(step: str, action: Callable[[], Any]) -> Any:
    try:
        return action()
    except Exception as error:  # Each release of the bindings raises its own types.
        raise Refused(step, str(error)) from None


class Compiler:
    def __init__(self, package: str) -> None:
        self.ir = importlib.import_module(f"{package}.ir")
        self.passmanager = importlib.import_module(f"{package}.passmanager")
        self.engines = importlib.import_module(f"{package}.execution_engine")
        native = sys.modules[self.engines.ExecutionEngine.__base__.__module__]
        self.library = ctypes.CDLL(native.__file__)
        self.context = self.ir.Context()
        self.context.enable_multithreading(False)
        self.context.__enter__()
        self.manager = functools.lru_cache(maxsize=64)(self._manager)

    def _manager(self, pipeline: str, verify: bool) -> Any:
        manager = self.passmanager.PassManager.parse(f"builtin.module({pipeline})")
        manager.enable_verifier(verify)
        return manager

    def _transform(self, source: str | bytes, pipeline: str, verify: bool) -> Any:
        module = attempt("parse", lambda: self.ir.Module.parse(source))
        if pipeline:
            attempt("passes", lambda: self.manager(pipeline, verify).run(module.operation))
        return module

    def _set(self, options: list[str]) -> None:
        """The bindings have no call for it, and not every build exports the C one."""
        if parse := getattr(self.library, "LLVMParseCommandLineOptions", None):
            words = [word.encode() for word in ("", *options)]
            parse(len(words), (ctypes.c_char_p * len(words))(*words), b"")

    def describe(self) -> tuple[bytes, str]:
        bytecode = io.BytesIO()
        self.ir.Module.parse("").operation.write_bytecode(bytecode)
        return bytecode.getvalue(), self.ir.__file__ or ""

    def check_pipeline(self, pipeline: str) -> None:
        attempt("parse", lambda: self.manager(pipeline, True))
        self._transform("", pipeline, True)

    def run_passes(
        self, source: str | bytes, local_scope: bool, pipeline: str, generic: bool, verify: bool
    ) -> str:
        module = self._transform(source, pipeline, verify)
        text: str = module.operation.get_asm(
            print_generic_op_form=generic, use_local_scope=local_scope, assume_verified=verify
        )
        return text

    def execute(
        self,
        source: str,
        lowering: list[str],
        entry: str,
        declared: int,
        opt_level: int,
        name: str,
        llvm_options: list[str],
        verify_last: bool,
    ) -> None:
        module = self._transform(source, "", True)
        for stage in lowering:
            attempt("passes", functools.partial(self.manager(stage, False).run, module.operation))
            if verify_last or stage != lowering[-1]:
                attempt("passes", module.operation.verify)
        self._set(llvm_options)
        additions = self.ir.Module.parse(entry)  # Its ops do not keep it alive.
        for op in list(additions.body.operations)[declared:]:
            module.body.append(op)
        engine = attempt("jit", lambda: self.engines.ExecutionEngine(module, opt_level=opt_level))
        address = attempt("jit", lambda: engine.raw_lookup(name))
        if not address:
            raise Refused("jit", "the compiled module could not be linked")
        ctypes.CFUNCTYPE(None, ctypes.c_void_p)(address)(None)


def messages(stream: BinaryIO) -> Iterator[Any]:
    while True:
        try:
            yield pickle.load(stream)
        except (EOFError, pickle.UnpicklingError):
            return


def send(stream: BinaryIO, *message: Any) -> None:
    pickle.dump(message, stream, protocol=4)
    stream.flush()


def serve(compiler: Compiler, requests: BinaryIO, replies: BinaryIO) -> int:
    for method, calls, timeout in messages(requests):
        if method == "retire":
            return 0
        for arguments in calls:
            # Only a signal's default action can end a loop in native code.
            signal.setitimer(signal.ITIMER_REAL, timeout)
            try:
                reply = ("done", getattr(compiler, method)(*arguments))
            except Refused as refusal:
                reply = ("refused", refusal.args)
            signal.setitimer(signal.ITIMER_REAL, 0)
            send(replies, *reply)
    return HOST_HAS_LEFT


def main(package: str, request_fd: str, reply_fd: str, *search_path: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    sys.path[:0] = search_path
    requests, replies = os.fdopen(int(request_fd), "rb"), os.fdopen(int(reply_fd), "wb")
    # The bindings do without these, and importing them takes longer than a compile.
    is_bundled = package == "torch_mlir" and not (search_path or sys.flags.isolated)
    for name in (f"{package}.dialects.llvm", *["numpy"] * is_bundled):
        sys.modules[name] = None  # type: ignore[assignment]
    compiler = Compiler(package)
    # A collection in the child would copy every page that holds an object.
    gc.freeze()
    while True:
        child = os.fork()
        if child == 0:
            send(replies, "ready", os.getpid())
            os._exit(serve(compiler, requests, replies))
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == HOST_HAS_LEFT:
            os._exit(0)
        send(replies, "died", status)


if __name__ == "__main__":
    main(*sys.argv[1:])
