// Shows a MarkedText in a fixed font. A mark is a tint and an underline.
#pragma once

#include "ui/common/marked_text.h"
#include "ui/common/parts.h"

// In the painter's font and pen, made narrower if it would not fit.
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
