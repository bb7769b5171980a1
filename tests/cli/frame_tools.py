"""The frames that a stand-in for a worker sends."""

import struct

VERSION = 3


def frame(kind, *fields):
    body = b"".join(
        struct.pack("<q", len(f)) + f
        if isinstance(f, bytes)
        else struct.pack("<q" if isinstance(f, int) else "<d", f)
        for f in fields
    )
    return b"gith" + struct.pack("<II", kind, 12 + len(body)) + body


HELLO = frame(1, VERSION, 0)


def done_frame(kernel_ms):
    time = [0.0, 0.0, 0.0, 1]
    return frame(
        7,
        b"name",
        b"variant",
        *[0] * 7,
        0.0,
        *time * 4,
        0.0,
        0.0,
        0.0,
        0,
        kernel_ms,
        0.0,
        0.0,
        b"",
        0.0,
        0.0,
    )
