#include "ui/common/block_field.h"

constexpr QSize usualBlock(32, 8);
constexpr int longestSide = 1024;

BlockField::BlockField()
{
    for (QSpinBox *box : {m_x, m_y})
        box->setRange(1, longestSide);
    setBlock(usualBlock);
    setFocusProxy(m_x);
    setLayout(hbox({{m_x, 1}, new Label("×"), {m_y, 1}}));
}

bool BlockField::isUsual() const
{
    return block() == usualBlock;
}

void BlockField::setBlock(QSize block)
{
    const QSize shape = block.isEmpty() ? usualBlock : block;
    m_x->setValue(shape.width());
    m_y->setValue(shape.height());
}
