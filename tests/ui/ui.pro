# bin/test-ui: the window's models, the window itself and its command line.
TEMPLATE = app
TARGET = test-ui
include(../../app/ui/ui.pri)
precompileQt()

QT += testlib
SOURCES += $$files($$PWD/*.cpp)
HEADERS += $$files($$PWD/*.h)
linkWindow()
