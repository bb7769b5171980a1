#pragma once

#include "ui/session/viewport.h"

#include <QWidget>

// The labels of a picture's columns above it, or of its rows beside it. It shows only if there are
// some, and few enough to be read.
class PictureHeadings : public QWidget
{
public:
    // `view` shows the viewport, and is in the same window.
    PictureHeadings(Qt::Orientation along, const Viewport &viewport, const QWidget &view);

    void present(const Matrix &matrix); // after the viewport has its size; null hides it
    QSize sizeHint() const override;    // nothing, while it has no labels

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    Qt::Orientation m_along;
    const Viewport &m_viewport;
    const QWidget &m_view;
    QStringList m_labels;
};

// Those of a side, with numbers for the lines that have none. None if there are more than `most`.
QStringList labelsOf(const Matrix &matrix, bool ofRows, qint64 most);
