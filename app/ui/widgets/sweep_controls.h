#pragma once

#include "ui/model/sweeper.h"

#include <QWidget>

class QComboBox;

// What a sweep needs beyond the command bar's settings, and the button that starts it.
class SweepControls : public QWidget
{
public:
    SweepControls(Workbench &bench, QAction *start);

    SweepRequest request(const RunRequest &run) const;

private:
    void offerDevices(const ga_device_list &list);

    QComboBox *m_subject, *m_from, *m_to, *m_steps, *m_limit;
};
