#pragma once

#include "ui/common/sides.h"
#include "ui/session/pictures.h"
#include "ui/session/viewport.h"

#include <QWidget>

// A picture as a heat map or, if it is a vector, as a line plot, with its scale below. Views that
// share a Viewport move together.
class PictureView : public QWidget
{
public:
    explicit PictureView(Viewport &viewport);

    // A second picture, if it has a matrix, shows to the right of a line that can be dragged.
    void setPictures(const Picture &first, const Picture &second = {});
    void setSeries(const SideSeries &series) { m_series = series; }
    void hideSelection() { m_marksSelection = false; }
    QSize minimumSizeHint() const override { return {120, 110}; }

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
    struct Layer {
        Picture picture;
        QImage image; // of the shown cells; null when out of date
    };

    bool isSplit() const { return static_cast<bool>(m_layers[1].picture.matrix); }
    double splitX() const;
    bool isOnSplit(QPointF pixel) const;
    void moveSplit(double share);
    void invalidate();
    void paintLayer(QPainter &painter, Layer &layer, const Placement &placement) const;
    void paintMarkers(QPainter &painter, const Placement &placement) const;
    void paintSplit(QPainter &painter, const QRectF &shown) const;

    Viewport &m_viewport;
    std::array<Layer, 2> m_layers;
    SideSeries m_series{};
    double m_split = 0.5; // as a share of the width
    bool m_marksSelection = true;
    bool m_isDraggingSplit = false;
    QPoint m_lastMouse;
};
