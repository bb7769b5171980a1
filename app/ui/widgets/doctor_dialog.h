#pragma once

#include "gpuarith_doctor.h"
#include "ui/model/engine.h"

#include <QDialog>

class QPushButton;
class QScrollArea;
class VerdictBanner;

// Checks the set-up, and shows what works and how to mend the rest. The window stays usable.
class DoctorDialog : public QDialog
{
public:
    // Brings up the one that `window` has, or a new one, and starts a check.
    static void showFor(Engine &engine, QWidget *window);

    ~DoctorDialog() override;

private:
    DoctorDialog(Engine &engine, QWidget *parent);

    void check();
    void present(const ga_checkup &checkup);

    Engine &m_engine;
    std::weak_ptr<Engine::Task> m_task;
    bool m_isChecking = false;
    QString m_text;
    VerdictBanner *m_banner;
    QScrollArea *m_list;
    QPushButton *m_again, *m_copy;
};
