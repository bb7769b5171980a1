// Small widgets from which the larger ones are put together.
#pragma once

#include "ui/common/icons.h"
#include "ui/common/layout.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>
#include <QStackedWidget>
#include <QTabBar>
#include <QWidget>

#include <optional>

// Qt 5 overloads these signals.
inline constexpr auto indexChanged = qOverload<int>(&QComboBox::currentIndexChanged);
inline constexpr auto numberChanged = qOverload<int>(&QSpinBox::valueChanged);

// A label that never takes its text for rich text, and whose colour follows the palette.
class Label : public QLabel
{
public:
    enum Ink { Normal, Faint, Doubtful, Error };

    explicit Label(const QString &text = {}, Ink ink = Normal);

    static Label *make(const QString &text = {}, Ink ink = Normal) { return new Label(text, ink); }

    void setInk(Ink ink);
    // Each of these returns the label, so that they can be chained.
    Label *named(const QString &objectName);
    Label *scaled(double scale, bool isBold = false); // as theme::font
    Label *bold(double scale = 1) { return scaled(scale, true); }
    Label *wrap();
    // Cuts a line that does not fit, rather than widen the window. A tool tip has all of it.
    Label *elide();

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;

private:
    Ink m_ink;
    bool m_elides = false;
};

// A rounded area: outlined, or tinted and marked with a badge.
class Card : public QWidget
{
public:
    explicit Card(int badgeSize = 0);

    void setBadge(Badge badge);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    int m_badgeSize;
    std::optional<Badge> m_badge;
};

// A card with a title over a table of names and values.
class FactCard : public Card
{
public:
    FactCard(const QString &title, const QString &subtitle);

    void add(const QString &name, const QString &value, const QString &remark = {});
    void addFooter(QLayout *footer);

private:
    QGridLayout *m_grid;
};

// Follows Engine::progressed.
class ProgressBar : public QProgressBar
{
public:
    explicit ProgressBar(QSize size);

    void present(double fraction); // negative when unknown
};

// A card with a small badge beside a text that wraps.
Card *noteCard(Label *text);
// Tabs that turn the pages of a stack. Unlike in a QTabWidget, other things can go between them.
void fillTabs(QTabBar *tabs, QStackedWidget *stack,
              std::initializer_list<std::pair<QString, QWidget *>> pages);
// Gives a control its name for screen readers, and its tool tip.
template <typename Control>
Control *described(Control *control, const QString &name, const QString &toolTip = {})
{
    control->setAccessibleName(name);
    control->setToolTip(toolTip);
    return control;
}

QSpinBox *numberBox(int least, int most = std::numeric_limits<int>::max());
QPushButton *primary(QPushButton *button); // gives it the accent colour
QPushButton *menuButton(const QString &text, QMenu *menu);
QPushButton *textButton(const QString &text); // which may have a mnemonic
// A button that triggers an action, and is enabled when that is.
QPushButton *buttonFor(QAction *action, const QString &text);
QPushButton *makeButton(const QIcon &icon, const QString &text, const QString &toolTip);
// What a tab shows while it has nothing to show.
Label *placeholder(const QString &text);
// The same with a question above it, and below it the ways to begin.
QWidget *invitation(const QString &question, const QString &text, BoxItems starters);
// As QFormLayout::addRow, but with the name level with the text of a tall field.
void addField(QFormLayout *form, const QString &name, QWidget *field);

// A bar that is filled to a share, in the colour of a chart's series.
class Meter : public QWidget
{
public:
    explicit Meter(double share = 0, int series = 0);

    void present(double share, int series);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    double m_share;
    int m_series;
};

// A refusal or a note that floats beside its cause.
class HintCard : public Card
{
public:
    explicit HintCard(QWidget *parent);

    void showBeside(const QRect &cause, const QString &text, theme::Tone tone);

protected:
    void mousePressEvent(QMouseEvent * /*event*/) override { hide(); }

private:
    Label *m_text = Label::make()->named("refusal")->scaled(1)->wrap();
};
