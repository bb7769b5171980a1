#pragma once

#include "ui/common/parts.h"

// The width and the height of a naive kernel's block.
class BlockField : public QWidget
{
public:
    BlockField();

    QSize block() const { return {m_x->value(), m_y->value()}; }
    bool isUsual() const;
    void setBlock(QSize block); // an empty one is the usual

    template <typename Slot>
    void onChange(QObject *context, Slot slot)
    {
        for (const QSpinBox *box : {m_x, m_y})
            connect(box, numberChanged, context, slot);
    }

private:
    QSpinBox *m_x = described(new QSpinBox, "Block width");
    QSpinBox *m_y = described(new QSpinBox, "Block height");
};
