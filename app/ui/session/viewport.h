#pragma once

#include "gpuarith.h"
#include "ui/common/matrix.h"

#include <QObject>
#include <QRectF>

#include <optional>

// Where a matrix lies in a pane.
struct Placement {
    QRectF cells;      // all of them, reaching beyond the pane when zoomed in
    QRectF shown;      // the part inside the pane
    QSizeF cell;       // one of them
    bool isTransposed; // a single column, laid along x

    QPointF toCells(QPointF pixel) const; // counts cells from the left and from the top
    QRectF rectOf(Cell which) const;
    ga_region region() const;
};

// The zoom, position and cell of interest that linked views share. A vector is a line: its cells
// lie side by side, each as tall as the pane.
class Viewport : public QObject
{
    Q_OBJECT

public:
    void reset(qint64 rows, qint64 cols, bool plotsVectors = true);
    void keepSquare(bool isKept); // a photo must not be stretched to fill the pane
    void setPaneSize(QSizeF pane);
    Placement place() const;
    std::optional<Cell> cellAt(QPointF pixel) const;

    bool isLine() const { return m_plotsVectors && m_size.height() == 1 && m_size.width() > 1; }
    bool isZoomed() const { return m_zoom > 1; }
    void fit();
    void zoomBy(double factor, QPointF fixedPixel);
    void panBy(QPointF pixels);
    void zoomToSelected(); // closely enough to read its digits
    void revealSelected();

    Cell selected() const { return m_selected; }
    std::optional<Cell> hovered() const { return m_hovered; }
    void select(Cell cell);         // or the nearest that exists
    void step(int right, int down); // the selection, which stays in view
    void hover(std::optional<Cell> cell);

signals:
    void moved();
    void selectionChanged();
    void hoverChanged();

private:
    double fittedCellSize() const;
    QPointF middleOfSelected() const;
    void centreOn(QPointF centre);

    QSizeF m_pane{1, 1}; // in pixels
    QSizeF m_size{1, 1}; // in cells
    bool m_isSquare = false;
    bool m_plotsVectors = true;
    bool m_isTransposed = false;
    double m_zoom = 1; // 1 shows everything
    QPointF m_centre;  // in cells
    Cell m_selected;
    std::optional<Cell> m_hovered;
};
