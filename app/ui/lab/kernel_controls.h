#pragma once

#include "ui/common/parts.h"
#include "ui/lab/kernel_lab.h"

class ExpressionEdit;
class KernelMenu;
class QCheckBox;
class QDoubleSpinBox;
class QLineEdit;
class TypePicker;

// The expected result and the launch, above a line that says what they come to or what is wrong.
class KernelControls : public QWidget
{
public:
    KernelControls(KernelLab &lab, const KernelMenu &menu);

private:
    QLayout *makeActionRow(const KernelMenu &menu);
    QLayout *makeLaunchRow();
    void connectFields();
    void offerGpus();
    void showRequest();
    void showHint();

    KernelLab &m_lab;
    ExpressionEdit *m_expected;
    TypePicker *m_type;
    QSpinBox *m_blockX, *m_blockY;
    QLineEdit *m_grid, *m_shared;
    QDoubleSpinBox *m_limit;
    QCheckBox *m_zero, *m_fastMath;
    QComboBox *m_gpu;
    Label *m_hint = Label::make()->named("kernelHint")->wrap();
    bool m_isShowing = false; // so the fields' signals are not the user's doing
};
