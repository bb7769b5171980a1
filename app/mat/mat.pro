TEMPLATE = app
TARGET = gpuarith-worker-mat
include(../../scripts/qmake/common.pri)

SOURCES += $$files($$PWD/*.c)
HEADERS += $$files($$PWD/*.h)
linkStatic(ga-core)
LIBS += -lmatio -ldl
