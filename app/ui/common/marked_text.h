// Cells as text in which the characters that differ from another cell's are marked.
#pragma once

#include "gpuarith.h"
#include "ui/common/parts.h"

#include <QString>

#include <vector>

struct MarkedText {
    QString text;
    std::vector<bool> marks; // one for each character

    void append(const QString &more, quint64 mask = 0); // bit i marks character i
};

// A complex cell takes a line for each part.
MarkedText markedDigits(ga_scalar value, ga_scalar other, ga_dtype dtype);
MarkedText markedBits(ga_scalar value, ga_scalar other, ga_dtype dtype);
QString bitsHeading(ga_dtype dtype); // lines up with markedBits

// A mark is a tint and an underline. The text is in the painter's pen and fixed font, and is
// made narrower if it would not fit.
void paintMarked(QPainter &painter, const QRectF &area, Qt::Alignment side,
                 const MarkedText &marked);

class MarkedLabel : public Label
{
public:
    explicit MarkedLabel(const QString &name, bool isFaint = false);

    void present(const MarkedText &marked);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    bool m_isFaint;
    MarkedText m_marked;
};
