TEMPLATE = subdirs
SUBDIRS = core client library

core.subdir = app/core
client.subdir = app/client
library.file = app/library.pro
library.depends = core client
