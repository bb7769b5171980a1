#pragma once

#include <QApplication>
#include <QTest>

// Presses keys such as "Ctrl+A; Del", each in the widget that then has the focus.
inline void press(const QString &keys)
{
    for (const QKeySequence &sequence : QKeySequence::listFromString(keys))
        QTest::keySequence(QApplication::focusWidget(), sequence);
}
