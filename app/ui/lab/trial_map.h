#pragma once

#include "gpuarith.h"

#include <QWidget>

#include <functional>
#include <memory>
#include <vector>

// A heat map of candidates that differ in two values: a column for each of one, a row for the
// other.
class TrialMap : public QWidget
{
    Q_OBJECT

public:
    TrialMap();

    struct Axis {
        QString name;
        std::function<QString(const ga_trial &)> valueOf;
        QStringList values{}; // found by the map
    };

    void present(std::shared_ptr<const ga_trials> trials, Axis across, Axis down);
    const ga_trial *current() const { return m_hovered ? m_hovered : m_selected; } // may be null
    QRectF rectOf(const ga_trial &trial) const { return rectAt(slotOf(trial)); }

signals:
    void currentChanged();
    void chosen(const ga_trial *trial);

protected:
    void paintEvent(QPaintEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void leaveEvent(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    QPoint slotOf(const ga_trial &trial) const; // its column and row
    int columns() const { return static_cast<int>(m_across.values.size()); }
    int rows() const { return static_cast<int>(m_down.values.size()); }
    int axisWidth() const;
    int axisHeight() const;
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
    Axis m_across, m_down;
    double m_scaleEnd = 2;
    bool m_hasFreeCorner = false; // for the scale, since no block is both wide and high
    const ga_trial *m_hovered = nullptr;
    const ga_trial *m_selected = nullptr;
};
