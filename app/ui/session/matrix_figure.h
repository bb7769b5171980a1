#pragma once

#include "ui/common/parts.h"
#include "ui/session/pictures.h"
#include "ui/session/viewport.h"

class MatrixPlot;
class PictureHeadings;
class PictureView;

// One matrix as a picture of its cells, or as a plot of its columns.
class MatrixFigure : public QWidget
{
    Q_OBJECT

public:
    enum class Form { AsPicture, AsPlot };
    static constexpr qint64 mostLines = 6; // of a plot, where each has a colour of its own

    struct View {
        Form form = Form::AsPicture;
        qint64 page = 0;
        bool isPhoto = false;   // if it is a picture, of a matrix that ga_can_be_photo
        qint64 firstColumn = 0; // of a plot

        // A photo does, and so does a plot of pages that have one cell each.
        bool showsAllPages(const Matrix &matrix) const;
    };

    explicit MatrixFigure(Engine &painter);

    static Form formFor(const Matrix &matrix); // a plot for a vector
    // It holds the matrix until it is given another, or none.
    void present(const QString &name, const Matrix &matrix, const View &view,
                 const Look &look = {});
    void makeCompact() { m_isCompact = true; } // a plot then has no title
    const Picture &picture() const { return m_picture.matrix ? m_picture : m_whole; }

signals:
    void pointedAt(const QString &cell); // "(2, 3) = 0.5", or nothing

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void draw();
    void plot(const QString &name);
    QString describe(Cell cell) const;
    void place();

    Engine &m_painter;
    View m_shown;
    Picture m_whole;         // with all pages, whose summary is the scale of each
    bool m_hasScale = false; // so that turning a page takes a time that depends on the page alone
    Picture m_picture;
    Viewport m_viewport;
    PictureView *m_view;
    PictureHeadings *m_rowHeadings, *m_columnHeadings;
    MatrixPlot *m_plot = nullptr; // made when it is first needed
    bool m_isCompact = false;
    LatestTask m_task;
};
