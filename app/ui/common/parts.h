// Small widgets from which the larger ones are put together.
#pragma once

#include "ui/common/icons.h"

#include <QBoxLayout>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

#include <optional>

// A label that never takes its text for rich text, and whose colour follows the palette.
class Label : public QLabel
{
public:
    enum Ink { Normal, Faint, Error };

    explicit Label(const QString &text = {}, Ink ink = Normal);

    void setInk(Ink ink);
    // Cuts a line that does not fit, rather than widen the window. A tool tip has all of it.
    void elide();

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

// A button that triggers an action, and is enabled when that is.
QPushButton *buttonFor(QAction *action, const QString &text);
// What a tab shows while it has nothing to show.
Label *placeholder(const QString &text);
// Lets `content` scroll in a window that is too small for it.
QWidget *scrolling(QWidget *content);
// As QFormLayout::addRow, but with the name level with the text of a tall field.
void addField(QFormLayout *form, const QString &name, QWidget *field);
void deleteWidgets(QLayout *layout);

constexpr QMargins pageMargins(16, 14, 16, 12);

QPushButton *makeButton(const QIcon &icon, const QString &text, const QString &toolTip);
