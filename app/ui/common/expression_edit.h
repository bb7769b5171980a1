#pragma once

#include "ui/common/theme.h"

#include <QLineEdit>

// A line of code in which a stretch can be marked as faulty, or as doubtful.
class ExpressionEdit : public QLineEdit
{
public:
    ExpressionEdit();

    // As a ga_error tells it: in characters, from 1. Column 0 clears the mark.
    void markFault(qint64 column, qint64 length, theme::Tone tone = theme::Tone::Bad);
    QString faultyText() const { return text().mid(m_faultStart, m_faultEnd - m_faultStart); }

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    bool m_hasFault = false;
    int m_faultStart = 0; // both index the QString
    int m_faultEnd = 0;
    theme::Tone m_tone = theme::Tone::Bad;
};
