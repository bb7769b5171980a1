#pragma once

#include "gpuarith.h"
#include "ui/session/workbench.h"

#include <QDialog>

class QComboBox;
class QPushButton;
class QScrollArea;
class VerdictBanner;

// Checks the set-up, and shows what works and how to mend the rest. The window stays usable.
class DoctorDialog : public QDialog
{
public:
    // Brings up the one that `window` has, or a new one, and starts a check.
    static void showFor(Workbench &bench, QWidget *window);

    ~DoctorDialog() override;

private:
    DoctorDialog(Workbench &bench, QWidget *parent);

    void layOut();
    void offer(const ga_device_list *devices);
    void setChecking(bool isChecking);
    void check();
    void present(const ga_checkup &checkup);

    Engine &m_engine;
    std::weak_ptr<Engine::Task> m_task;
    bool m_isChecking = false;
    QString m_text;
    VerdictBanner *m_banner;
    QScrollArea *m_list;
    QComboBox *m_subject;
    QPushButton *m_again, *m_copy;
};
