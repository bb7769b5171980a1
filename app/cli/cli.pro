TEMPLATE = app
TARGET = gpuarith-cli
include(../../scripts/qmake/common.pri)

SOURCES += $$files($$PWD/*.c)
HEADERS += $$files($$PWD/*.h)
linkGpuarith()
LIBS += -ljansson
