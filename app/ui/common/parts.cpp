#include "ui/common/parts.h"

#include "ui/common/text.h"
#include "ui/common/theme.h"

#include <QAction>
#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

constexpr int cardPadding = 12;
constexpr double cardRadius = 8;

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

Label *Label::named(const QString &objectName)
{
    setObjectName(objectName);
    return this;
}

Label *Label::scaled(double scale, bool isBold)
{
    setFont(theme::font(scale, isBold));
    return this;
}

Label *Label::wrap()
{
    setWordWrap(true);
    return this;
}

Label *Label::elide()
{
    m_elides = true;
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return this;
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
    else if (m_ink == Doubtful)
        painter.setPen(theme::colour(theme::Tone::Doubtful, palette()));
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
    if (!m_badge) {
        theme::paintBox(painter, rect(), Qt::NoBrush, theme::line(palette()), cardRadius);
        return;
    }
    const QColor base = palette().color(QPalette::Base);
    const QColor tone = theme::colour(m_badge->tone, palette());
    theme::paintBox(painter, rect(), theme::blend(base, tone, 0.09), theme::blend(base, tone, 0.35),
                    cardRadius);
    const QRect square(cardPadding, (height() - m_badgeSize) / 2, m_badgeSize, m_badgeSize);
    m_badge->paint(painter, square, palette());
}

FactCard::FactCard(const QString &title, const QString &subtitle) : m_grid(makeGrid(nullptr, 18, 5))
{
    Label *subheading = Label::make(subtitle, Label::Faint)->elide();
    QBoxLayout *top = hbox({Label::make(title)->bold(1.15), {subheading, 1}}, 10);

    m_grid->setColumnStretch(2, 1);
    setLayout(vbox({top, m_grid, spring()}, 10, {4, cardPadding, 4, cardPadding}));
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
    m_grid->addWidget(valueLabel, row, 1);
    m_grid->addWidget(Label::make(remark, Label::Faint)->elide(), row, 2);
}

void FactCard::addFooter(QLayout *footer)
{
    static_cast<QBoxLayout *>(layout())->addLayout(footer);
}

ProgressBar::ProgressBar(QSize size)
{
    setFixedSize(size);
    setTextVisible(false);
}

void ProgressBar::present(double fraction)
{
    constexpr int steps = 1000;
    setMaximum(fraction < 0 ? 0 : steps);
    setValue(qRound(fraction * steps));
    update();
}

Card *noteCard(Label *text)
{
    auto *card = new Card(16);
    card->setBadge(Badge::information);
    card->setLayout(hbox({text->wrap()}, usualSpacing, {0, 6, 0, 6}));
    return card;
}

void fillTabs(QTabBar *tabs, QStackedWidget *stack,
              std::initializer_list<std::pair<QString, QWidget *>> pages)
{
    for (const auto &[title, page] : pages) {
        tabs->addTab(title);
        stack->addWidget(page);
    }
    tabs->setExpanding(false);
    tabs->setDrawBase(false);
    QObject::connect(tabs, &QTabBar::currentChanged, stack, &QStackedWidget::setCurrentIndex);
}

QPushButton *buttonFor(QAction *action, const QString &text)
{
    const QString keys = action->shortcut().toString(QKeySequence::NativeText);
    QPushButton *button = makeButton(action->icon(), text,
                                     action->toolTip() + (keys.isEmpty() ? "" : " (" + keys + ')'));
    if (text.isEmpty())
        button->setAccessibleName(action->toolTip());
    const auto follow = [action, button] { button->setEnabled(action->isEnabled()); };
    follow();
    QObject::connect(action, &QAction::changed, button, follow);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

Label *placeholder(const QString &text)
{
    Label *label = Label::make(text, Label::Faint)->wrap()->scaled(1.1);
    label->setAlignment(Qt::AlignCenter);
    return label;
}

QWidget *invitation(const QString &question, const QString &text, BoxItems starters)
{
    Label *title = Label::make(question)->bold(1.7);
    title->setAlignment(Qt::AlignCenter);
    QBoxLayout *column = vbox({spring(2), title, placeholder(text)}, 14, styleMargins);
    for (const BoxItem &starter : starters)
        starter.addTo(*column);
    column->addStretch(3);
    return panel(column);
}

void addField(QFormLayout *form, const QString &name, QWidget *field)
{
    form->addRow(name, field);
    form->labelForField(field)->setMinimumHeight(field->sizeHint().height());
}

QSpinBox *numberBox(int least, int most)
{
    auto *box = new QSpinBox;
    box->setRange(least, most);
    return box;
}

QPushButton *primary(QPushButton *button)
{
    button->setProperty("primary", true);
    return button;
}

QPushButton *menuButton(const QString &text, QMenu *menu)
{
    QPushButton *button = makeButton({}, text, {});
    button->setMenu(menu);
    return button;
}

QPushButton *textButton(const QString &text)
{
    return described(new QPushButton(text), QString(text).remove('&'));
}

QPushButton *makeButton(const QIcon &icon, const QString &text, const QString &toolTip)
{
    auto *button = described(new QPushButton(icon, text), text, toolTip);
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

Meter::Meter(double share, int series) : m_share(share), m_series(series)
{
    setFixedHeight(10);
}

void Meter::present(double share, int series)
{
    m_share = share;
    m_series = series;
    update();
}

void Meter::paintEvent(QPaintEvent * /*event*/)
{
    constexpr double radius = 3;
    QPainter painter(this);
    theme::fillRounded(painter, rect(), theme::line(palette()), radius);
    if (m_share <= 0)
        return;
    painter.setClipRect(QRectF(0, 0, std::max(std::min(m_share, 1.0) * width(), 2.0), height()));
    theme::fillRounded(painter, rect(), theme::series(m_series, palette()), radius);
}

HintCard::HintCard(QWidget *parent) : Card(16)
{
    setLayout(hbox({m_text}, usualSpacing, {0, 7, 0, 7}));
    setParent(parent);
    hide();
}

void HintCard::showBeside(const QRect &cause, const QString &text, theme::Tone tone)
{
    constexpr int gap = 4;
    constexpr int widestText = 520;
    setBadge({tone == theme::Tone::Bad ? Glyph::Exclamation : Glyph::Information, tone});
    m_text->setText(text);
    const QRect bounds(0, 0, std::min(widestText, parentWidget()->width() - 64), 0);
    m_text->setFixedSize(m_text->fontMetrics().boundingRect(bounds, Qt::TextWordWrap, text).size() +
                         QSize(2, 0));
    resize(m_text->size().grownBy(contentsMargins() + layout()->contentsMargins()));

    const QSize room = (parentWidget()->size() - size() - QSize(gap, gap)).expandedTo({gap, gap});
    const bool fitsBelow = cause.bottom() + gap <= room.height();
    const int top = fitsBelow ? cause.bottom() + gap : cause.top() - gap - height();
    move(std::clamp(cause.left(), gap, room.width()), std::clamp(top, gap, room.height()));
    show();
    raise();
}
