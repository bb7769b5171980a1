#pragma once

#include "driver.h"
#include "ui/common/code_editor.h"
#include "ui/lab/kernel_details.h"
#include "ui/lab/kernel_menu.h"
#include "ui/lab/row_list.h"

#include <QMessageBox>

#define REQUIRE_COMPILER()                                                                         \
    if (!ui->lab().compiler().program())                                                           \
    QSKIP(qPrintable(ui->lab().compiler().failure()))

// A kernel for A + B, whose `body` is line 4 and has its thread's index in `i`.
QString addKernel(const QString &body = "if (i < n) out[i] = A[i] + B[i];");

// A file as LeetGPU wants it: solve adds two vectors in two launches, through scratch memory.
QString addLauncher();
// A block reverses its cells through shared memory, without the barrier between lines 4 and 5.
QString racingKernel();
// It prints a line, and ignores that its launch on line 9 fails.
QString carelessProgram();

// A window on its Kernel tab.
class KernelDriver : public Driver
{
public:
    KernelDriver();

    KernelLab &lab() const { return window.lab(); }
    KernelMenu &menu() const { return window.kernelMenu(); }
    CodeEditor &editor() const { return *find<CodeEditor>("Kernel source"); }
    QString headline() const;
    QString banner() const;                      // all of its text
    QStringList rows(const QString &list) const; // the text of each
    KernelDetails::Page details() const;
    void showDetails(KernelDetails::Page page) const;

    bool waitUntilAllIdle(); // the compiler too
    bool openLesson(const QString &name);
    bool openFile(const QString &path); // as if it were dropped
    void write(const QString &source) const;
    void fill(const QString &field, const QString &text) const;
    void choose(const QString &function) const;
    bool offers(const QString &button) const { return find<QAbstractButton>(button)->isVisible(); }
    // Accepts the dialog of that title, with these lines or else with those that it proposes.
    bool acceptLines(const QString &title, const QString &lines = {});
    bool answer(QMessageBox::StandardButton button); // false if nothing was asked
    // Into GPUARITH_TEST_SHOTS, if that is set: kernel-NAME-light.png, and dark.
    bool saveShots(const QString &name);
};
