#pragma once

#include "driver.h"

#include <QTimer>

#include <random>

// Presses keys, clicks, drags, scrolls and picks from menus, as its seed decides. It names only
// files in the working folder, and leaves the dialog for a remote device unanswered. Each move is
// printed before it is made, so the last line tells what has crashed the window.
class RandomUser
{
public:
    explicit RandomUser(unsigned seed);

    bool move(); // false if the window's work did not come to an end
    Driver &ui() { return *m_ui; }

    static const QStringList &keys();

private:
    int below(qint64 count) { return static_cast<int>(m_random() % static_cast<quint64>(count)); }
    template <typename List>
    auto oneOf(const List &list)
    {
        return list[below(list.size())];
    }

    void openWindow();
    QWidget *chooseSurface();
    bool answerDelicate(QWidget *surface);
    void use(QWidget *surface);
    void pickAction();
    void point(QWidget *surface);
    static bool press(QWidget *surface, const QString &keys);

    std::mt19937 m_random; // whose numbers are the same everywhere
    QStringList m_files;
    std::unique_ptr<Driver> m_ui;
    QTimer m_inMenu;
};
