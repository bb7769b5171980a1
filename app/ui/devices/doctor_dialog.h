#pragma once

#include "gpuarith.h"
#include "ui/common/dialogs.h"
#include "ui/common/parts.h"
#include "ui/session/verdict_banner.h"
#include "ui/session/workbench.h"

// Checks the set-up, and shows what works and how to mend the rest. The window stays usable.
class DoctorDialog : public PageDialog
{
public:
    // Brings up the one that `window` has, or a new one, and starts a check.
    static void showFor(Workbench &bench, QWidget *window);

private:
    DoctorDialog(Workbench &bench, QWidget *parent);

    void offer(const ga_device_list *devices);
    void setChecking(bool isChecking);
    void check();
    void present(const ga_checkup &checkup);

    Engine &m_engine;
    LatestTask m_task;
    bool m_isChecking = false;
    QString m_text;
    VerdictBanner *m_banner = new VerdictBanner;
    QScrollArea *m_list;
    QComboBox *m_subject = described(new QComboBox, "What to check");
    QPushButton *m_again, *m_copy;
};
