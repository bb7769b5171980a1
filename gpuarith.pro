TEMPLATE = subdirs
SUBDIRS = core client library worker cpu cli unit

core.subdir = app/core
client.subdir = app/client
library.file = app/library.pro
library.depends = core client
worker.subdir = app/worker
cpu.subdir = app/cpu
cpu.depends = core worker
cli.subdir = app/cli
cli.depends = library
unit.subdir = tests/unit
unit.depends = core client
