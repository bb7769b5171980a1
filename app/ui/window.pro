# The program gpuarith.
TEMPLATE = app
TARGET = gpuarith-window # keeps its objects apart from those of libgpuarith
include(ui.pri)
TARGET = gpuarith

SOURCES += main.cpp
linkWindow()
