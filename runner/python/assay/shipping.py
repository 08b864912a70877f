"""Carries a function to a worker, which is another process.

cloudpickle sends lambdas, closures and the calling module's functions by value, so they see their
variables as they are now. What it cannot send, such as a compiled kernel, the worker takes from its
own import of the module that names it, or else builds again.
"""

from __future__ import annotations

import ctypes
import functools
import importlib
import importlib.util
import inspect
import io
import linecache
import marshal
import os
import pickle
import sys
import traceback
from collections import defaultdict
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

from .report import UsageError

ADVICE = "create it at the top level of a module, or inside the function that is checked"


class _Global(NamedTuple):
    """An object at the top level of a module, under each of `names`."""

    module: str
    names: list[str]
    class_name: str


def pack(contents: object, caller: ModuleType | None, path: Path) -> None:
    pickled = io.BytesIO()
    sender = _Sender(pickled, caller)
    by_value = (
        caller is not None and caller.__name__ not in cloudpickle.list_registry_pickle_by_value()
    )
    if by_value:
        cloudpickle.register_pickle_by_value(caller)
    try:
        sender.dump(contents)
    except Exception as error:
        message = f"the function uses something that cannot be sent to a worker ({error}); {ADVICE}"
        raise UsageError(message) from error
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(caller)
    folders = [os.path.abspath(folder) for folder in sys.path]
    path.write_bytes(pickle.dumps((folders, sender.files, sender.sources, pickled.getvalue())))


def unpack(path: Path) -> Any:
    folders, files, sources, pickled = pickle.loads(path.read_bytes())
    sys.path[:] = folders
    linecache.cache.update((file, (0, None, lines, file)) for file, lines in sources.items())
    for name, file in files.items():
        _import(name, file)
    return _Receiver(io.BytesIO(pickled)).load()


class _Sender(cloudpickle.CloudPickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, caller: ModuleType | None) -> None:
        super().__init__(file)
        self.files: dict[str, str] = {}
        """Of the modules that the worker imports, which also repeats their settings."""
        self.sources: dict[str, list[str]] = {}
        """Of code that has no file, as in a notebook. Triton compiles from source."""
        self._globals: dict[int, _Global] = {}
        self._adopt(caller)

    def _adopt(self, module: ModuleType | None) -> None:
        file = getattr(module, "__file__", None)
        if module is None or file is None or module.__name__ in self.files or _is_running(module):
            return
        self.files[module.__name__] = file
        names = defaultdict(list)
        for name, value in vars(module).items():
            names[id(value)].append(name)
        for identity, aliases in names.items():
            class_name = type(vars(module)[aliases[0]]).__name__
            self._globals.setdefault(identity, _Global(module.__name__, aliases, class_name))

    def persistent_id(self, value: object) -> _Global | None:
        if isinstance(value, FunctionType) and "<" in value.__qualname__:
            self._adopt(sys.modules.get(value.__module__))
        named = self._globals.get(id(value))
        if named is None or _travels_by_value(value, named.module):
            return None
        return named

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, FunctionType):
            if (
                "_torchdynamo_orig_callable" in vars(value)
                and "callback" in value.__code__.co_freevars
            ):
                return _reduce_compiled(value)
            file = value.__code__.co_filename
            if not os.path.exists(file):
                self.sources[file] = linecache.getlines(file)
        # cloudpickle may drop the file's name, which tracebacks and Triton need.
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value),)
        if type(value).__name__ == "JITFunction":
            return _reduce_triton(value)
        return super().reducer_override(value)


class _Receiver(pickle.Unpickler):
    def persistent_load(self, named: _Global) -> object:
        first, *others = (vars(sys.modules[named.module]).get(name) for name in named.names)
        if type(first).__name__ != named.class_name or any(each is not first for each in others):
            raise UsageError(
                f"{named.module}.{named.names[0]} was set after its module was imported, to "
                f"something that cannot be sent to a worker; {ADVICE}"
            )
        return first


def _is_running(module: ModuleType) -> bool:
    """To import a module whose top level has led here would start the same check again."""
    return module.__name__ == "__main__" or any(
        frame.f_code.co_name == "<module>" and frame.f_globals is vars(module)
        for frame, _ in traceback.walk_stack(inspect.currentframe())
    )


def _travels_by_value(value: object, module: str) -> bool:
    if isinstance(value, FunctionType) and value.__globals__ is vars(sys.modules[module]):
        return True
    # A library may seem to pickle, but its handle means nothing in another process.
    if isinstance(value, ctypes.CDLL):
        return False
    # A copy of a class would not be the class of the module's own objects.
    if isinstance(value, type) and value.__module__ == module:
        return False
    try:
        cloudpickle.dumps(value)
    except Exception:
        return False
    return True


def _import(name: str, file: str) -> None:
    try:
        found = importlib.util.find_spec(name)
    except ImportError:
        found = None
    if found is not None and found.origin == file:
        importlib.import_module(name)
        return
    # pytest can import a test module that is on no path.
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)


def _reduce_triton(kernel: Any) -> Any:
    """What `triton.jit` was given, without the lock and the machine code that it has gained."""
    names = "version", "do_not_specialize", "do_not_specialize_on_alignment", "debug", "noinline"
    options = {name: getattr(kernel, name) for name in names if hasattr(kernel, name)}
    return functools.partial(kernel.__class__, **options), (kernel.fn,)


def _reduce_compiled(wrapper: FunctionType) -> Any:
    """What `torch.compile` was given, which it keeps only in its wrapper's closure."""
    context = inspect.getclosurevars(wrapper).nonlocals["self"]
    backend = context.callback
    for link in ("_torchdynamo_orig_backend", "_torchdynamo_orig_callable"):
        while hasattr(backend, link):
            backend = getattr(backend, link)
    whole = bool(getattr(context, "fullgraph", False))
    return _compile, (vars(wrapper)["__wrapped__"], backend, whole, context._dynamic)


def _compile(function: object, backend: object, whole: bool, dynamic: bool | None) -> object:
    optimize = importlib.import_module("torch._dynamo").optimize
    return optimize(backend, nopython=whole, dynamic=dynamic)(function)
