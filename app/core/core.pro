# What the library and the workers have in common.
TEMPLATE = lib
TARGET = ga-core
CONFIG += staticlib
include(../../scripts/qmake/common.pri)

for(folder, $$list(platform core expr wire)) {
    SOURCES += $$files($$GA_ROOT/app/$$folder/*.c) $$files($$GA_ROOT/app/$$folder/*.cpp)
    HEADERS += $$files($$GA_ROOT/app/$$folder/*.h)
}
