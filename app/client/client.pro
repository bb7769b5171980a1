# The rest of the library. Static, so that unit tests can reach its inner functions.
TEMPLATE = lib
TARGET = ga-client
CONFIG += staticlib
include(../../scripts/qmake/common.pri)

INCLUDEPATH += $$GA_ROOT/resources

for(folder, $$list(io edit store verify display client speed sweep report lab doctor)) {
    SOURCES += $$files($$GA_ROOT/app/$$folder/*.c) $$files($$GA_ROOT/app/$$folder/*.cpp)
    HEADERS += $$files($$GA_ROOT/app/$$folder/*.h)
}
