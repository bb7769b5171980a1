#pragma once

#include "ui/common/parts.h"

// "7 digits checked", in a capsule. Hidden while there are none.
class DigitsMark : public Label
{
public:
    DigitsMark();

    void present(int digits, bool cancels, theme::Tone tone);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    theme::Tone m_tone = theme::Tone::Neutral;
};
