# What the window's library, its program and its tests have in common. Set TARGET first.
include(../../scripts/qmake/common.pri)

CONFIG += qt
QT = core gui widgets printsupport

# Links the window's library with everything that it needs.
defineTest(linkWindow) {
    linkStatic(ga-ui)
    linkGpuarith()
    greaterThan(QT_MAJOR_VERSION, 5): LIBS += -lQCustomPlotQt6
    else: LIBS += -lQCustomPlot
    export(LIBS)
}
