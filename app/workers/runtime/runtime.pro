# The serve loop, timing and tiling that both workers share.
TEMPLATE = lib
TARGET = ga-runtime
CONFIG += staticlib
include(../../../scripts/qmake/common.pri)

addFolders($$PWD)
includeFrom(common, workers)
