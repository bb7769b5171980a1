#pragma once

#include "ui/model/run.h"
#include "ui/model/viewport.h"

#include <QWidget>

// A picture in colours, with its scale below. Views that share a Viewport move together.
class HeatMapView : public QWidget
{
public:
    explicit HeatMapView(Viewport &viewport);

    void setPicture(const Picture &picture);
    QSize minimumSizeHint() const override { return {120, 140}; }

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void leaveEvent(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    bool isBlank() const;
    void invalidate();
    void paintCells(QPainter &painter, const Placement &placement);
    void paintDigits(QPainter &painter, const Placement &placement) const;
    void paintMarkers(QPainter &painter, const Placement &placement) const;
    void stepSelection(int rows, int cols);

    Viewport &m_viewport;
    Picture m_picture;
    QImage m_image; // of the shown cells; null when out of date
    QPoint m_lastMouse;
};
