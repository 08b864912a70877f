"""The structs of <assay/target.h> and of DLPack, for ctypes."""

from __future__ import annotations

from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_char_p,
    c_int,
    c_int32,
    c_int64,
    c_size_t,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
    memmove,
)

VERSION = 0x00010000
TEXT_SIZE = 4096
OK, UNSUPPORTED, REFUSED, ERROR, UNAVAILABLE = range(5)
INTEGERS, REALS, TEXT, ELEMENT = range(4)
HOST, CUDA = 1, 2
MEMORIES = {"host": HOST, "cuda": CUDA}


class Tensor(Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


class ManagedTensor(Structure):
    _fields_ = (("tensor", Tensor), ("context", c_void_p), ("deleter", c_void_p))


class VersionedTensor(Structure):
    _fields_ = (
        ("major", c_uint32),
        ("minor", c_uint32),
        ("context", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("tensor", Tensor),
    )


class Attribute(Structure):
    _fields_ = (("name", c_char_p), ("kind", c_int32), ("count", c_int32), ("value", c_void_p))


class Call(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("op", c_char_p),
        ("inputs", POINTER(Tensor)),
        ("outputs", POINTER(Tensor)),
        ("attributes", POINTER(Attribute)),
        ("input_count", c_int32),
        ("output_count", c_int32),
        ("attribute_count", c_int32),
        ("workspace", c_void_p),
        ("workspace_size", c_size_t),
        ("stream", c_void_p),
        ("state", c_void_p),
        ("prepared", c_void_p),
        ("message", c_void_p),
        ("promises", c_void_p),
    )


class Session(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("options", c_char_p),
        ("state", c_void_p),
        ("message", c_void_p),
        ("version", c_void_p),
    )


OpenFunction = CFUNCTYPE(c_int, POINTER(Session))
CallFunction = CFUNCTYPE(c_int, POINTER(Call))
ReleaseFunction = CFUNCTYPE(None, POINTER(Call))


class Target(Structure):
    _fields_ = (
        ("size", c_size_t),
        ("abi", c_uint32),
        ("name", c_char_p),
        ("version", c_char_p),
        ("memory", c_int32),
        ("families", c_char_p),
        ("attributes", c_char_p),
        ("open", OpenFunction),
        ("close", c_void_p),
        ("supports", CallFunction),
        ("workspace_size", c_void_p),
        ("prepare", CallFunction),
        ("run", CallFunction),
        ("release", ReleaseFunction),
    )


def encode(text: str) -> bytes:
    return text.replace("\0", "\\0").encode(errors="backslashreplace")


def write_text(buffer: int, text: str) -> None:
    """Fills one of the ABI's text buffers, with as many whole characters as fit."""
    fitted = encode(text)[: TEXT_SIZE - 1].decode(errors="ignore").encode() + b"\0"
    memmove(buffer, fitted, len(fitted))
