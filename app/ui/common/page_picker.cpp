#include "ui/common/page_picker.h"

#include <QShortcut>

PagePicker::PagePicker(const QString &name)
    : m_previous(makeButton(icon(Glyph::Left), {}, "Previous page (Ctrl+Page Up)")),
      m_box(described(numberBox(1, 1), name, "The third index: type it, or scroll here")),
      m_next(makeButton(icon(Glyph::Right), {}, "Next page (Ctrl+Page Down)"))
{
    m_previous->setAccessibleName("Previous page");
    m_next->setAccessibleName("Next page");
    m_box->setPrefix("Page ");
    m_box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    m_box->setAlignment(Qt::AlignCenter);
    m_box->setKeyboardTracking(false);
    m_box->setFixedHeight(m_next->sizeHint().height());
    setLayout(hbox({m_previous, m_box, m_next}, 4));
    hide();

    const auto bind = [this](QPushButton *button, const QKeySequence &keys, int step) {
        const auto go = [this, step] { turnTo(page() + step); };
        button->setAutoRepeat(true);
        connect(button, &QPushButton::clicked, this, go);
        connect(new QShortcut(keys, this), &QShortcut::activated, this, go);
    };
    bind(m_previous, {"Ctrl+PgUp"}, -1);
    bind(m_next, {"Ctrl+PgDown"}, 1);
    connect(m_box, numberChanged, this, [this] {
        enableSteps();
        emit turned();
    });
}

void PagePicker::offer(qint64 pages)
{
    const QSignalBlocker blocker(m_box);
    if (page() >= pages)
        m_box->setValue(1);
    m_box->setMaximum(static_cast<int>(pages));
    m_box->setSuffix(" of " + QString::number(pages));
    enableSteps();
    setVisible(pages > 1);
}

void PagePicker::enableSteps()
{
    m_previous->setEnabled(page() > 0);
    m_next->setEnabled(m_box->value() < m_box->maximum());
}
