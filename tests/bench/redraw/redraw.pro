# bin/bench-redraw: how long the Compare tab takes to pan and zoom.
TEMPLATE = app
TARGET = bench-redraw
include(../../../app/ui/ui.pri)

SOURCES += redraw.cpp
linkWindow()
