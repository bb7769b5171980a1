#include "ui/common/parts.h"

#include "ui/common/text.h"

#include <QAction>
#include <QHelpEvent>
#include <QPainter>
#include <QScrollArea>
#include <QToolTip>

namespace
{

constexpr int cardPadding = 12;
constexpr double cardRadius = 8;

} // namespace

Label::Label(const QString &text, Ink ink) : m_ink(ink)
{
    setTextFormat(Qt::PlainText);
    setText(text);
}

void Label::setInk(Ink ink)
{
    m_ink = ink;
    update();
}

void Label::elide()
{
    m_elides = true;
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
}

bool Label::event(QEvent *event)
{
    if (event->type() != QEvent::ToolTip || !m_elides || sizeHint().width() <= width())
        return QLabel::event(event);
    QToolTip::showText(static_cast<QHelpEvent *>(event)->globalPos(), text::toolTip(text()), this);
    return true;
}

void Label::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    if (m_ink == Faint)
        painter.setPen(theme::faintText(palette()));
    else if (m_ink == Error)
        painter.setPen(theme::colour(theme::Tone::Bad, palette()));
    const QRect area = contentsRect();
    const int flags = static_cast<int>(alignment()) | (wordWrap() ? Qt::TextWordWrap : 0);
    painter.drawText(area, flags,
                     m_elides ? fontMetrics().elidedText(text(), Qt::ElideRight, area.width())
                              : text());
}

Card::Card(int badgeSize) : m_badgeSize(badgeSize)
{
    const int badgeRoom = badgeSize > 0 ? badgeSize + cardPadding : 0;
    setContentsMargins(cardPadding + badgeRoom, 0, cardPadding, 0);
}

void Card::setBadge(Badge badge)
{
    m_badge = badge;
    update();
}

void Card::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme::line(palette()));
    if (m_badge) {
        const QColor base = palette().color(QPalette::Base);
        const QColor tone = theme::colour(m_badge->tone, palette());
        painter.setPen(theme::blend(base, tone, 0.35));
        painter.setBrush(theme::blend(base, tone, 0.09));
    }
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), cardRadius, cardRadius);
    if (m_badge) {
        const QRect square(cardPadding, (height() - m_badgeSize) / 2, m_badgeSize, m_badgeSize);
        m_badge->paint(painter, square, palette());
    }
}

FactCard::FactCard(const QString &title, const QString &subtitle) : m_grid(new QGridLayout)
{
    auto *heading = new Label(title);
    heading->setFont(theme::font(1.15, true));
    auto *subheading = new Label(subtitle, Label::Faint);
    subheading->elide();
    auto *top = new QHBoxLayout;
    top->setSpacing(10);
    top->addWidget(heading);
    top->addWidget(subheading, 1);

    m_grid->setHorizontalSpacing(18);
    m_grid->setVerticalSpacing(5);
    m_grid->setColumnStretch(2, 1);
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, cardPadding, 4, cardPadding);
    layout->setSpacing(10);
    layout->addLayout(top);
    layout->addLayout(m_grid);
    layout->addStretch();
}

void FactCard::add(const QString &name, const QString &value, const QString &remark)
{
    const int row = m_grid->rowCount();
    auto *valueLabel = new Label(value);
    m_grid->addWidget(new Label(name, Label::Faint), row, 0);
    if (remark.isEmpty()) {
        valueLabel->elide();
        m_grid->addWidget(valueLabel, row, 1, 1, 2);
        return;
    }
    auto *remarkLabel = new Label(remark, Label::Faint);
    remarkLabel->elide();
    m_grid->addWidget(valueLabel, row, 1);
    m_grid->addWidget(remarkLabel, row, 2);
}

void FactCard::addFooter(QLayout *footer)
{
    static_cast<QBoxLayout *>(layout())->addLayout(footer);
}

QPushButton *buttonFor(QAction *action, const QString &text)
{
    auto *button = new QPushButton(action->icon(), text);
    const QString keys = action->shortcut().toString(QKeySequence::NativeText);
    button->setToolTip(action->toolTip() + (keys.isEmpty() ? "" : " (" + keys + ')'));
    button->setAccessibleName(text.isEmpty() ? action->toolTip() : text);
    button->setFocusPolicy(Qt::TabFocus);
    const auto follow = [action, button] { button->setEnabled(action->isEnabled()); };
    follow();
    QObject::connect(action, &QAction::changed, button, follow);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

Label *placeholder(const QString &text)
{
    auto *label = new Label(text, Label::Faint);
    label->setAlignment(Qt::AlignCenter);
    label->setWordWrap(true);
    label->setFont(theme::font(1.1));
    return label;
}

QWidget *scrolling(QWidget *content)
{
    auto *area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setWidgetResizable(true);
    area->setWidget(content);
    area->viewport()->setBackgroundRole(QPalette::Base);
    return area;
}

void addField(QFormLayout *form, const QString &name, QWidget *field)
{
    form->addRow(name, field);
    form->labelForField(field)->setMinimumHeight(field->sizeHint().height());
}

void deleteWidgets(QLayout *layout)
{
    while (QLayoutItem *item = layout->takeAt(0)) {
        delete item->widget();
        delete item;
    }
}

QPushButton *makeButton(const QIcon &icon, const QString &text, const QString &toolTip)
{
    auto *button = new QPushButton(icon, text);
    button->setAccessibleName(text);
    button->setToolTip(toolTip);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}
