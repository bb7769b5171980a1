#include "ui/session/options_popup.h"

#include "ui/common/parts.h"
#include "ui/common/text.h"

namespace
{

constexpr qint64 mebibyte = 1 << 20;

QSpinBox *makeBox(const QString &name, int least, int most, int value)
{
    auto *box = new QSpinBox;
    box->setAccessibleName(name);
    box->setRange(least, most);
    box->setValue(value);
    return box;
}

} // namespace

OptionsPopup::OptionsPopup(QWidget *parent)
    : QFrame(parent, Qt::Popup), m_block(new BlockField),
      m_memory(makeBox("Memory budget", 0, 9999999, 0)),
      m_seed(makeBox("Seed", 0, std::numeric_limits<int>::max(), 0))
{
    setFrameShape(StyledPanel);
    m_memory->setSuffix(" MiB");
    m_memory->setSingleStep(64);
    m_memory->setSpecialValueText("All that is free");

    auto *form = new QFormLayout(this);
    form->setContentsMargins(pageMargins);
    form->setHorizontalSpacing(14);
    const auto explain = [form](const QString &sentence) {
        auto *label = new Label(sentence, Label::Faint);
        label->setContentsMargins(0, 0, 0, 8);
        form->addRow(QString(), label);
    };
    addField(form, "&Block", m_block);
    explain("Threads in x and y, for naive GPU kernels.");
    addField(form, "&Memory", m_memory);
    explain("Of the second device. Larger work goes in tiles.");
    addField(form, "&Seed", m_seed);
    explain("For rand and randn, on every device alike.");
}

void OptionsPopup::showBelow(const QWidget *anchor)
{
    adjustSize();
    move(anchor->mapToGlobal(anchor->rect().bottomRight()) + QPoint(-width(), 4));
    show();
    m_block->setFocus();
}

void OptionsPopup::read(RunRequest &request) const
{
    request.block = m_block->isUsual() ? QSize(0, 0) : m_block->block();
    request.memory = m_memory->value() * mebibyte;
    request.seed = m_seed->value();
}

void OptionsPopup::write(const RunRequest &request)
{
    m_block->setBlock(request.block);
    m_memory->setValue(
        static_cast<int>(std::min<qint64>(request.memory / mebibyte, m_memory->maximum())));
    m_seed->setValue(static_cast<int>(std::min<quint64>(request.seed, m_seed->maximum())));
}

QString OptionsPopup::summary() const
{
    QStringList parts;
    if (!m_block->isUsual())
        parts << "blocks of " + text::size(m_block->block().width(), m_block->block().height());
    if (m_memory->value() > 0)
        parts << "at most " + text::bytes(m_memory->value() * mebibyte);
    if (m_seed->value() > 0)
        parts << "seed " + m_seed->text();
    return text::dotted(parts);
}
