# The serve loop, timing and tiling that both workers share.
TEMPLATE = lib
TARGET = ga-worker
CONFIG += staticlib
include(../../scripts/qmake/common.pri)

SOURCES += $$files($$PWD/*.c)
HEADERS += $$files($$PWD/*.h)
