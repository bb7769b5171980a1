#pragma once

#include "ui/common/parts.h"

// Chooses a page of a three-dimensional array. It is hidden while there is only one.
class PagePicker : public QWidget
{
    Q_OBJECT

public:
    explicit PagePicker(const QString &name);

    void offer(qint64 pages); // keeps the page if there is such a one, and emits nothing
    qint64 page() const { return m_box->value() - 1; }
    void turnTo(qint64 page) { m_box->setValue(static_cast<int>(page) + 1); }

signals:
    void turned();

private:
    void enableSteps();

    QPushButton *m_previous;
    QSpinBox *m_box;
    QPushButton *m_next;
};
