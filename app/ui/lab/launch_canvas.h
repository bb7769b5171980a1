#pragma once

#include "ui/common/matrix.h"
#include "ui/lab/launch_picture.h"

#include <QWidget>

#include <optional>

// The picture of a launch, to be zoomed, panned and pointed at.
class LaunchCanvas : public QWidget
{
    Q_OBJECT

public:
    LaunchCanvas();

    void setLaunch(const ga_launch_shape &shape); // one that ga_launch_map_make accepts
    const LaunchPicture &picture() const { return m_picture; }
    ga_place current() const; // the one pointed at, or else the selected one
    void fit() { look(0, {}, {}); }
    void zoomToEdge(); // where the grid and the matrix part

    QSize minimumSizeHint() const override { return {160, 120}; }

signals:
    void changed();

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
    QPointF placeAt(QPointF pixel) const;
    QPointF middle() const;
    QPointF selectedPlace() const;
    QPointF selectedPixel() const;
    Cell edge() const;
    double fittingSide() const;
    void look(double side, QPointF place, QPointF pixel); // puts that place at that pixel
    void hover(QPointF pixel);
    void select(Cell cell);
    void announce();

    LaunchPicture m_picture;
    double m_side = 1; // of a place, in pixels
    bool m_isZoomed = false;
    Cell m_selected;
    std::optional<Cell> m_hovered;
    QPoint m_lastMouse;
};
