#pragma once

#include "ui/common/block_field.h"
#include "ui/session/run.h"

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
        m_block->onChange(context, slot);
        for (const QSpinBox *box : {m_memory, m_seed})
            connect(box, qOverload<int>(&QSpinBox::valueChanged), context, slot);
    }

private:
    BlockField *m_block;
    QSpinBox *m_memory;
    QSpinBox *m_seed;
};
