TEMPLATE = subdirs
SUBDIRS = core client library worker cpu mat cli mex

core.subdir = app/core
client.subdir = app/client
library.file = app/library.pro
library.depends = core client
worker.subdir = app/worker
cpu.subdir = app/cpu
cpu.depends = core worker
mat.subdir = app/mat
mat.depends = core
cli.subdir = app/cli
cli.depends = library
mex.subdir = app/mex
mex.depends = library

!headless {
    SUBDIRS += ui window
    ui.subdir = app/ui
    window.file = app/ui/window.pro
    window.depends = ui library
}

include(scripts/qmake/toolkit.pri)
!isEmpty(NVCC) {
    SUBDIRS += cuda
    cuda.subdir = cuda
    cuda.depends = core worker
}

include(scripts/qmake/install.pri)

!no_tests {
    TESTS = unit ops fuzz
    !headless: TESTS += ui_tests redraw
    !isEmpty(NVCC): TESTS += fused occupancy card
    SUBDIRS += $$TESTS
    for(test, TESTS): $${test}.CONFIG = no_default_install
    unit.subdir = tests/unit
    unit.depends = core client
    ops.subdir = tests/ops
    ops.depends = library
    fuzz.subdir = tests/fuzz
    fuzz.depends = core client
    ui_tests.subdir = tests/ui
    ui_tests.depends = ui library
    redraw.subdir = tests/bench/redraw
    redraw.depends = ui library
    fused.subdir = tests/fused
    fused.depends = core
    card.subdir = tests/card
    card.depends = core
    occupancy.subdir = tests/occupancy
    occupancy.depends = core client
}
