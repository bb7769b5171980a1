#pragma once

#include "driver.h"
#include "ui/common/code_editor.h"
#include "ui/lab/kernel_details.h"
#include "ui/lab/kernel_menu.h"

#include <QMessageBox>

// A kernel for A + B, whose `body` is line 4 and has its thread's index in `i`.
QString addKernel(const QString &body = "if (i < n) out[i] = A[i] + B[i];");

// A window on its Kernel tab.
class KernelDriver : public Driver
{
public:
    KernelDriver();

    KernelLab &lab() const { return window.lab(); }
    KernelMenu &menu() const { return window.kernelMenu(); }
    CodeEditor &editor() const { return *find<CodeEditor>("Kernel source"); }
    QString headline() const;
    QString banner() const; // all of its text
    KernelDetails::Page details() const;
    void showDetails(KernelDetails::Page page) const;

    bool waitUntilAllIdle(); // the compiler too
    bool openLesson(const QString &name);
    bool openFile(const QString &path); // as if it were dropped
    void write(const QString &source) const;
    void fill(const QString &field, const QString &text) const;
    bool answer(QMessageBox::StandardButton button); // false if nothing was asked
    // Into GPUARITH_TEST_SHOTS, if that is set: kernel-NAME-light.png, and dark.
    bool saveShots(const QString &name);
};
