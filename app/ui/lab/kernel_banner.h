#pragma once

#include "ui/lab/kernel_lab.h"
#include "ui/session/verdict_banner.h"

// The latest outcome of a kernel or, without one, whether it can run here.
class KernelBanner : public VerdictBanner
{
public:
    explicit KernelBanner(const KernelLab &lab);

private:
    void refresh();

    const KernelLab &m_lab;
};
