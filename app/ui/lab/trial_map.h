#pragma once

#include "gpuarith.h"

#include <QWidget>

#include <memory>
#include <vector>

// A heat map of block shapes: a column for each width, and a row for each height.
class BlockMap : public QWidget
{
    Q_OBJECT

public:
    BlockMap();

    void present(std::shared_ptr<const ga_trials> trials);
    const ga_trial *current() const { return m_hovered ? m_hovered : m_selected; } // may be null
    QRectF rectOf(const ga_trial &trial) const { return rectAt(slotOf(trial)); }

signals:
    void currentChanged();
    void chosen(int x, int y);

protected:
    void paintEvent(QPaintEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void leaveEvent(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    QPoint slotOf(const ga_trial &trial) const; // its column and row
    QRectF rectAt(QPoint slot) const;
    QRectF scaleBar() const;
    const ga_trial *trialAt(QPointF pixel) const;
    void point(const ga_trial *hovered, const ga_trial *selected);
    void step(QPoint direction);
    void choose();
    void paintAxes(QPainter &painter) const;
    void paintTrial(QPainter &painter, const ga_trial &trial) const;
    void paintScale(QPainter &painter) const;

    std::shared_ptr<const ga_trials> m_owner;
    std::vector<const ga_trial *> m_trials;
    std::vector<int> m_widths, m_heights;
    double m_scaleEnd = 2;
    bool m_hasFreeCorner = false; // for the scale, since no block is both wide and high
    const ga_trial *m_hovered = nullptr;
    const ga_trial *m_selected = nullptr;
};
