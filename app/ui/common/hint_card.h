#pragma once

#include "ui/common/parts.h"

// A refusal or a note that floats beside its cause.
class HintCard : public Card
{
public:
    explicit HintCard(QWidget *parent);

    void showBeside(const QRect &cause, const QString &text, theme::Tone tone);

protected:
    void mousePressEvent(QMouseEvent * /*event*/) override { hide(); }

private:
    Label *m_text;
};
