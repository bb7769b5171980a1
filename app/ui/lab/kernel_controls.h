#pragma once

#include "ui/common/parts.h"
#include "ui/lab/kernel_lab.h"

class ExpressionEdit;
class KernelMenu;
class QCheckBox;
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
    void showRequest();
    void showSubject();
    void showHint();
    QString expectedShape() const;

    KernelLab &m_lab;
    ExpressionEdit *m_expected;
    TypePicker *m_type;
    QLineEdit *m_mainArguments, *m_block, *m_grid, *m_shared, *m_defines;
    QCheckBox *m_zero, *m_fastMath, *m_hostMemory;
    QPushButton *m_run = nullptr, *m_tune = nullptr, *m_unfold;
    QWidget *m_expectedPart = nullptr, *m_programPart = nullptr, *m_launchPart = nullptr;
    Label *m_rights = Label::make()->named("hostCode");
    Card *m_hostCode = noteCard(m_rights);
    Label *m_hint = Label::make()->named("kernelHint")->wrap();
    bool m_isShowing = false; // so the fields' signals are not the user's doing
};
