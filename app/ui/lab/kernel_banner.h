#pragma once

#include "ui/lab/kernel_lab.h"
#include "ui/session/verdict_banner.h"

class KernelMenu;

// The latest outcome of a kernel or else the next step, with the buttons that take it.
class KernelBanner : public VerdictBanner
{
public:
    KernelBanner(KernelLab &lab, const KernelMenu &menu);

private:
    void refresh();

    KernelLab &m_lab;
    QPushButton *m_build, *m_headers, *m_main, *m_inputs, *m_accept, *m_sanitize;
};
