# What the library and the workers have in common.
TEMPLATE = lib
TARGET = ga-core
CONFIG += staticlib
include(../../scripts/qmake/common.pri)

# Dragonbox installs its header in a folder that is named after its version.
for(folder, $$list($$files(/usr/include/dragonbox-*))): QMAKE_CXXFLAGS += -isystem $$folder

for(folder, $$list(platform core expr wire)) {
    SOURCES += $$files($$GA_ROOT/app/$$folder/*.c) $$files($$GA_ROOT/app/$$folder/*.cpp)
    HEADERS += $$files($$GA_ROOT/app/$$folder/*.h)
}
