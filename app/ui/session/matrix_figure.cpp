#include "ui/session/matrix_figure.h"

#include "ui/common/chart.h"
#include "ui/common/text.h"
#include "ui/session/colour_scale.h"
#include "ui/session/picture_view.h"

namespace
{

constexpr size_t mostPoints = 4000;
constexpr size_t mostDots = 60;
constexpr double mostOblong = 3; // a picture is at most so much wider than tall, or the reverse

struct Line {
    QString name;
    std::vector<ga_plot_point> points;
};
using Lines = std::vector<Line>;

ga_status outline(const Call &call, const Picture &picture, qint64 first, Lines &lines)
{
    const bool isRow = picture.matrix.rows() == 1;
    const qint64 end = isRow ? 1 : std::min(first + MatrixFigure::mostLines, picture.matrix.cols());
    for (qint64 index = isRow ? 0 : first; index < end; index++) {
        const char *label = isRow ? nullptr : ga_matrix_col_label(picture.matrix.get(), index);
        Line &line = lines.emplace_back();
        line.name = label && label[0] ? label : "column " + text::count(index + 1);
        line.points.resize(mostPoints);
        size_t count = 0;
        if (ga_surface_outline(picture.surface(), isRow, index, call.observer, mostPoints,
                               line.points.data(), &count, call.error) != GA_OK)
            return call.error->status;
        line.points.resize(count);
    }
    return GA_OK;
}

} // namespace

class MatrixPlot : public Chart
{
public:
    explicit MatrixPlot(QWidget *parent) : Chart("Plot")
    {
        setParent(parent);
        setScale(xAxis, Scale::Linear, [](double at) { return text::number(at, 10); });
        setScale(yAxis, Scale::Linear, [](double value) { return text::number(value, 6); });
    }

    void present(const QString &title, const QString &along, Lines lines)
    {
        setTitle(title);
        xAxis->setLabel(along);
        m_lines = std::move(lines);
        refresh();
    }

private:
    void populate() override
    {
        constexpr std::array colours{2, 3, 1, 4, 5, 6}; // the CPU's grey is left out
        legend->setVisible(m_lines.size() > 1);
        for (size_t i = 0; i < m_lines.size(); i++) {
            QCPGraph *graph = addGraph();
            graph->setName(m_lines[i].name);
            graph->setPen(
                QPen(seriesColour(colours.at(i)), m_lines[i].points.size() > 500 ? 1 : 1.6));
            if (m_lines[i].points.size() <= mostDots)
                graph->setScatterStyle(seriesMark(colours.at(i), 6));
            for (const ga_plot_point &point : m_lines[i].points)
                graph->addData(point.at, point.value);
        }
        xAxis->setRange(0, 2);
        yAxis->setRange(-1, 1);
        rescaleAxes();
        xAxis->scaleRange(1.02);
        yAxis->scaleRange(1.1);
    }

    Lines m_lines;
};

MatrixFigure::MatrixFigure(Engine &painter)
    : m_painter(painter), m_view(new PictureView(m_viewport))
{
    setMinimumSize(160, 140);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    m_view->setParent(this);
    m_view->hideSelection();
    m_view->hide();
    connect(&m_viewport, &Viewport::hoverChanged, this, [this] {
        const std::optional<Cell> cell = m_viewport.hovered();
        const Matrix &matrix = m_picture.matrix;
        emit pointedAt(cell && matrix
                           ? QString("(%1, %2) = ").arg(cell->row + 1).arg(cell->col + 1) +
                                 text::scalar(matrix.at(*cell), matrix.dtype())
                           : QString());
    });
}

MatrixFigure::Form MatrixFigure::formFor(const Matrix &matrix)
{
    return matrix.rows() == 1 || matrix.cols() == 1 ? Form::AsPlot : Form::AsPicture;
}

void MatrixFigure::present(const QString &name, const Matrix &matrix, Form form, const Look &look,
                           qint64 firstColumn)
{
    m_task.drop();
    const Matrix before = std::exchange(m_picture, {}).matrix;
    const bool hasCells = matrix && !matrix.isEmpty();
    if (hasCells) {
        m_picture.matrix = matrix;
        m_picture.part = ga_dtype_is_complex(matrix.dtype()) ? look.part : GA_PART_MAGNITUDE;
        m_picture.isLog = look.isLog && m_picture.part != GA_PART_PHASE;
    }
    if (hasCells && (!before || before.rows() != matrix.rows() || before.cols() != matrix.cols()))
        m_viewport.reset(matrix.rows(), matrix.cols(), false);
    m_view->setPictures(m_picture);
    m_view->setVisible(hasCells && form == Form::AsPicture);
    if (m_plot)
        m_plot->hide();
    place();
    if (hasCells)
        form == Form::AsPicture ? draw() : plot(name, firstColumn);
}

void MatrixFigure::draw()
{
    m_task.take(m_painter.start<Picture>(
        {},
        [blank = m_picture](const Call &call, Picture &picture) {
            picture = blank;
            if (ga_summarize(picture.surface(), call.observer, &picture.summary, call.error) !=
                GA_OK)
                return call.error->status;
            return ga_heat_map_create(picture.surface(), picture.summary, call.observer,
                                      into(picture.heatMap, ga_heat_map_free), call.error);
        },
        [this](Picture picture) {
            m_picture = std::move(picture);
            m_view->setPictures(m_picture);
        }));
}

void MatrixFigure::plot(const QString &name, qint64 first)
{
    const Matrix &matrix = m_picture.matrix;
    const bool isRow = matrix.rows() == 1;
    const QString title =
        isRow || matrix.cols() <= mostLines
            ? name
            : QString("%1(:, %2:%3)").arg(name).arg(first + 1).arg(first + mostLines);
    m_task.take(m_painter.start<Lines>(
        {},
        [picture = m_picture, first](const Call &call, Lines &lines) {
            return outline(call, picture, first, lines);
        },
        [this, title, isRow](Lines lines) {
            if (!m_plot)
                m_plot = new MatrixPlot(this);
            if (m_isCompact) {
                m_plot->hideTitleRow();
                m_plot->xAxis->ticker()->setTickCount(3);
            }
            place();
            m_plot->show();
            m_plot->present(title, isRow ? "column" : "row", std::move(lines));
        }));
}

// Cells stay square, unless that would leave only a sliver.
void MatrixFigure::place()
{
    if (m_plot)
        m_plot->setGeometry(rect());
    const Matrix &matrix = m_picture.matrix;
    if (!matrix)
        return;
    const QSize strip(1, colourScaleHeight(fontMetrics()));
    const double shape =
        std::clamp(static_cast<double>(matrix.cols()) / static_cast<double>(matrix.rows()),
                   1 / mostOblong, mostOblong);
    const QSize cells = QSizeF(shape, 1).scaled(size() - strip, Qt::KeepAspectRatio).toSize();
    m_view->setGeometry({{(width() - cells.width() - strip.width()) / 2, 0}, cells + strip});
}

void MatrixFigure::resizeEvent(QResizeEvent * /*event*/)
{
    place();
}
