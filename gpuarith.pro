TEMPLATE = subdirs
SUBDIRS = core client library unit

core.subdir = app/core
client.subdir = app/client
library.file = app/library.pro
library.depends = core client
unit.subdir = tests/unit
unit.depends = core client
