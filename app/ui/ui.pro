# All of the window but main(). Static, so that the tests drive the same code.
TEMPLATE = lib
TARGET = ga-ui
CONFIG += staticlib
include(ui.pri)
precompileQt()

addFolders($$PWD)
SOURCES -= $$PWD/main.cpp
RESOURCES += $$GA_ROOT/resources/resources.qrc

# Help shows the manual, wherever the program is.
manual.files = $$files($$GA_ROOT/docs/*.md) $$files($$GA_ROOT/docs/images/*.png)
manual.base = $$GA_ROOT
RESOURCES += manual
