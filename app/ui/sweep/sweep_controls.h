#pragma once

#include "ui/session/workbench.h"

#include <QWidget>

class QComboBox;

struct SweepRequest {
    RunRequest run; // of which the devices and the check are not used
    QStringList devices;
    std::vector<ga_dtype> dtypes; // none: that of the matrices in the workspace
    qint64 from = 0, to = 0;      // 0: the library's choice
    QString sizeName;             // of a script; empty: the library's choice
    int steps = 1;
    double limitMs = 0;
};

// What a sweep needs beyond the command bar's settings, and the button that starts it.
class SweepControls : public QWidget
{
    Q_OBJECT

public:
    SweepControls(Workbench &bench, QAction *start);

    SweepRequest request(const RunRequest &run) const;
    void offerSizeNames(const QStringList &names); // of a script; none for an expression
    Controls values() const;
    void setValues(const Controls &values); // the default where there is none, or none on offer

signals:
    void changed();

private:
    void offerDevices(const ga_device_list &list);

    QComboBox *m_subject, *m_sizeName, *m_from, *m_to, *m_steps, *m_limit;
    QWidget *m_sizesCaption;
    QString m_chosenName; // by the user, so perhaps not among those now on offer
    struct Control {
        QString key;
        QComboBox *box;
        int usualIndex;
    };
    std::vector<Control> m_controls;
};
