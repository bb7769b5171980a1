#pragma once

#include "ui/model/run.h"

#include <QFrame>
#include <QSpinBox>

// The settings of a run that few people need.
class OptionsPopup : public QFrame
{
public:
    explicit OptionsPopup(QWidget *parent);

    void showBelow(const QWidget *anchor);
    void read(RunRequest &request) const;
    void write(const RunRequest &request);
    QString summary() const; // of what is not at its default

    template <typename Slot>
    void onChange(QObject *context, Slot slot)
    {
        for (const QSpinBox *box : {m_blockX, m_blockY, m_memory, m_seed})
            connect(box, qOverload<int>(&QSpinBox::valueChanged), context, slot);
    }

private:
    QSize block() const { return {m_blockX->value(), m_blockY->value()}; }

    QSpinBox *m_blockX;
    QSpinBox *m_blockY;
    QSpinBox *m_memory;
    QSpinBox *m_seed;
};
