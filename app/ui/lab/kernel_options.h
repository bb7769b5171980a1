#pragma once

#include "ui/common/parts.h"
#include "ui/lab/kernel_lab.h"

#include <QDir>

class QDoubleSpinBox;
class QLineEdit;

// The settings that few kernels need.
class KernelOptions : public QWidget
{
public:
    explicit KernelOptions(KernelLab &lab);

    static int countSet(const Kernel &kernel); // how many of them are not as usual

private:
    using Paths = QStringList Kernel::*;

    QDir home() const; // of the source; paths are shown and typed from there
    QStringList pathsIn(const QLineEdit &field) const;
    void connectPaths(QLineEdit *field, Paths paths);
    void showPaths(QLineEdit &field, const QStringList &paths) const;
    void offerGpus();
    void showRequest();

    KernelLab &m_lab;
    QLineEdit *m_folders, *m_sources, *m_needs;
    QDoubleSpinBox *m_limit;
    QComboBox *m_gpu;
    bool m_isShowing = false; // so the fields' signals are not the user's doing
};
