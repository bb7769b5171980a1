#pragma once

#include "ui/common/parts.h"
#include "ui/session/pictures.h"
#include "ui/session/viewport.h"

class MatrixPlot;
class PictureView;

// One matrix as a picture of its cells, or as a plot of its columns.
class MatrixFigure : public QWidget
{
    Q_OBJECT

public:
    enum class Form { AsPicture, AsPlot };
    static constexpr qint64 mostLines = 6; // of a plot, where each has a colour of its own

    explicit MatrixFigure(Engine &painter);

    static Form formFor(const Matrix &matrix); // a plot for a vector
    // It holds the matrix until it is given another, or none. A plot begins with `firstColumn`.
    void present(const QString &name, const Matrix &matrix, Form form, const Look &look = {},
                 qint64 firstColumn = 0);
    void makeCompact() { m_isCompact = true; } // a plot then has no title
    const Picture &picture() const { return m_picture; }

signals:
    void pointedAt(const QString &cell); // "(2, 3) = 0.5", or nothing

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void draw();
    void plot(const QString &name, qint64 first);
    void place();

    Engine &m_painter;
    Picture m_picture;
    Viewport m_viewport;
    PictureView *m_view;
    MatrixPlot *m_plot = nullptr; // made when it is first needed
    bool m_isCompact = false;
    LatestTask m_task;
};
