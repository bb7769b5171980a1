# The library's code. Static, so that unit tests can reach its inner functions.
TEMPLATE = lib
TARGET = ga-lib
CONFIG += staticlib
include(../../scripts/qmake/common.pri)

addFolders($$PWD)
includeFrom(common, lib)
INCLUDEPATH += $$GA_ROOT/resources
