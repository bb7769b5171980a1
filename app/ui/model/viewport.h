#pragma once

#include "gpuarith_display.h"
#include "ui/model/matrix.h"

#include <QObject>
#include <QRectF>

#include <optional>

// Where a matrix lies in a pane.
struct Placement {
    QRectF cells; // all of them, reaching beyond the pane when zoomed in
    QRectF shown; // the part inside the pane
    QSizeF cell;  // one of them

    QPointF toCells(QPointF pixel) const; // x is the column, y the row
    QRectF rectOf(Cell which) const;
    ga_region region() const;
};

// The zoom, position and cell of interest that linked views share.
class Viewport : public QObject
{
    Q_OBJECT

public:
    void reset(qint64 rows, qint64 cols);
    void setPaneSize(QSizeF pane);
    Placement place() const;
    std::optional<Cell> cellAt(QPointF pixel) const;

    bool isZoomed() const { return m_zoom > 1; }
    void fit();
    void zoomBy(double factor, QPointF fixedPixel);
    void panBy(QPointF pixels);
    void zoomToSelected(); // closely enough to read its digits
    void revealSelected();

    Cell selected() const { return m_selected; }
    std::optional<Cell> hovered() const { return m_hovered; }
    void select(Cell cell); // or the nearest that exists
    void hover(std::optional<Cell> cell);

signals:
    void moved();
    void selectionChanged();
    void hoverChanged();

private:
    double fittedCellSize() const;
    void centreOn(QPointF centre);

    QSizeF m_pane{1, 1}; // in pixels
    QSizeF m_size{1, 1}; // in cells
    double m_zoom = 1;   // 1 shows everything
    QPointF m_centre;    // in cells
    Cell m_selected;
    std::optional<Cell> m_hovered;
};
