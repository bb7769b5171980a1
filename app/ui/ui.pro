# All of the window but main(). Static, so that the tests drive the same code.
TEMPLATE = lib
TARGET = ga-ui
CONFIG += staticlib
include(ui.pri)
precompileQt()

addFolders($$PWD)
SOURCES -= $$PWD/main.cpp
RESOURCES += $$GA_ROOT/resources/resources.qrc
