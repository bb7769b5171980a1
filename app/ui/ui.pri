# What the window's library, its program and its tests have in common. Set TARGET first.
include(../../scripts/qmake/common.pri)

CONFIG += qt
QT = core gui widgets printsupport

# Worth it for a target of many files, most of whose compile time goes to Qt's headers.
defineTest(precompileQt) {
    CONFIG += precompile_header
    PRECOMPILED_HEADER = $$GA_ROOT/app/ui/precompiled.h
    PRECOMPILED_DIR = $$OBJECTS_DIR
    export(CONFIG)
    export(PRECOMPILED_HEADER)
    export(PRECOMPILED_DIR)
}

# Links the window's library with everything that it needs.
defineTest(linkWindow) {
    linkStatic(ga-ui)
    linkGpuarith()
    greaterThan(QT_MAJOR_VERSION, 5): LIBS += -lQCustomPlotQt6
    else: LIBS += -lQCustomPlot
    LIBS += -lqscintilla2_qt$$QT_MAJOR_VERSION
    export(LIBS)
}
