#pragma once

#include "ui/lab/kernel_lab.h"

#include <QStackedWidget>

class KernelMenu;

// A user's kernel, its launch and its verdict. The pages are made when they are first shown.
class KernelTab : public QStackedWidget
{
public:
    KernelTab(KernelLab &lab, const KernelMenu &menu);

protected:
    bool event(QEvent *event) override;

private:
    void showPage();
    void focusSource();
    QWidget *makeInvitation();
    QWidget *makeLessons();
    QWidget *makeWorkPage();

    KernelLab &m_lab;
    const KernelMenu &m_menu;
    QWidget *m_invitation = nullptr, *m_workPage = nullptr;
};
