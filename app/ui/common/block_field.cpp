#include "ui/common/block_field.h"

#include "ui/common/parts.h"

namespace
{

constexpr QSize usualBlock(32, 8);
constexpr int longestSide = 1024;

} // namespace

BlockField::BlockField() : m_x(new QSpinBox), m_y(new QSpinBox)
{
    m_x->setAccessibleName("Block width");
    m_y->setAccessibleName("Block height");
    for (QSpinBox *box : {m_x, m_y})
        box->setRange(1, longestSide);
    setBlock(usualBlock);
    setFocusProxy(m_x);
    auto *sides = new QHBoxLayout(this);
    sides->setContentsMargins({});
    sides->addWidget(m_x, 1);
    sides->addWidget(new Label("×"));
    sides->addWidget(m_y, 1);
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
