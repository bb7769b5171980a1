TEMPLATE = app
TARGET = gpuarith-cli
include(../../scripts/qmake/common.pri)

addFolders($$PWD)
INCLUDEPATH += $$GA_ROOT/app
linkGpuarith()
LIBS += -ljansson
