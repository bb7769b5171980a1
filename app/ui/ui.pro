# All of the window but main(). Static, so that the tests drive the same code.
TEMPLATE = lib
TARGET = ga-ui
CONFIG += staticlib
include(ui.pri)
precompileQt()

SOURCES += command_line.cpp launch.cpp termination.cpp $$files($$PWD/model/*.cpp) $$files($$PWD/widgets/*.cpp)
HEADERS += command_line.h launch.h termination.h $$files($$PWD/model/*.h) $$files($$PWD/widgets/*.h)
RESOURCES += $$GA_ROOT/resources/resources.qrc
