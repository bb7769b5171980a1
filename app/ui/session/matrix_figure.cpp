#include "ui/session/matrix_figure.h"

#include "ui/common/chart.h"
#include "ui/common/text.h"
#include "ui/session/colour_scale.h"
#include "ui/session/picture_headings.h"
#include "ui/session/picture_view.h"

namespace
{

constexpr size_t mostPoints = 4000;
constexpr size_t mostDots = 60;
constexpr int mostAxisLabels = 24;
constexpr double mostOblong = 3; // a picture is at most so much wider than tall, or the reverse
constexpr double mostOblongPhoto = 16;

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
        setScale(yAxis, Scale::Linear, [](double value) { return text::number(value, 6); });
    }

    void present(const QString &title, const QString &along, const QStringList &labels,
                 bool isCompact, Lines lines)
    {
        setTitle(title);
        xAxis->setLabel(labels.isEmpty() ? along : QString());
        xAxis->setTickLabelRotation(labels.size() > (isCompact ? 3 : 8) ? 45 : 0);
        if (labels.isEmpty())
            setScale(xAxis, Scale::Linear, [](double at) { return text::number(at, 10); });
        else
            xAxis->setTicker(tickerOf(labels));
        if (isCompact)
            xAxis->ticker()->setTickCount(3);
        m_lines = std::move(lines);
        refresh();
    }

private:
    QSharedPointer<QCPAxisTicker> tickerOf(const QStringList &labels) const
    {
        constexpr int widest = 90;
        auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        for (int i = 0; i < labels.size(); i++)
            ticker->addTick(i + 1, fontMetrics().elidedText(labels[i], Qt::ElideRight, widest));
        return ticker;
    }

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
    : m_painter(painter), m_view(new PictureView(m_viewport)),
      m_rowHeadings(new PictureHeadings(Qt::Vertical, m_viewport, *m_view)),
      m_columnHeadings(new PictureHeadings(Qt::Horizontal, m_viewport, *m_view))
{
    setMinimumSize(160, 140);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    m_view->setParent(this);
    m_rowHeadings->setParent(this);
    m_columnHeadings->setParent(this);
    m_view->hideSelection();
    m_view->hide();
    connect(&m_viewport, &Viewport::hoverChanged, this, [this] {
        const std::optional<Cell> cell = m_viewport.hovered();
        emit pointedAt(cell && m_whole.matrix ? describe(*cell) : QString());
    });
}

bool MatrixFigure::View::showsAllPages(const Matrix &matrix) const
{
    return form == Form::AsPicture ? isPhoto && ga_can_be_photo(matrix.get())
                                   : matrix.pageRows() * matrix.cols() == 1;
}

MatrixFigure::Form MatrixFigure::formFor(const Matrix &matrix)
{
    return matrix.pageRows() == 1 || matrix.cols() == 1 ? Form::AsPlot : Form::AsPicture;
}

QString MatrixFigure::describe(Cell cell) const
{
    const Matrix &matrix = m_whole.matrix;
    const auto on = [&](qint64 page) {
        return Cell{page * matrix.pageRows() + cell.row, cell.col};
    };
    const auto value = [&](qint64 page, int digits) {
        return text::scalar(matrix.at(on(page)), matrix.dtype(), digits);
    };
    if (!m_picture.isColour())
        return text::dotted({text::indices(on(m_shown.page), matrix.shape()),
                             text::cellLabels(on(m_shown.page), matrix)}) +
               " = " + value(m_shown.page, 0);
    return QString("(%1, %2, :) = %3, %4, %5")
        .arg(cell.row + 1)
        .arg(cell.col + 1)
        .arg(value(0, 4), value(1, 4), value(2, 4));
}

void MatrixFigure::present(const QString &name, const Matrix &matrix, const View &view,
                           const Look &look)
{
    m_task.drop();
    Picture whole;
    const bool hasCells = matrix && !matrix.isEmpty();
    if (hasCells) {
        whole.matrix = matrix;
        whole.part = ga_dtype_is_complex(matrix.dtype()) ? look.part : GA_PART_MAGNITUDE;
        whole.isPhoto = view.form == Form::AsPicture && view.showsAllPages(matrix);
        whole.isLog = look.isLog && whole.part != GA_PART_PHASE && !whole.isPhoto;
    }
    const Matrix before = m_whole.matrix;
    // While only the page turns, the old one stays until the new one is drawn.
    const bool turnsPage = hasCells && before.get() == matrix.get() && view.form == m_shown.form &&
                           whole.part == m_whole.part && whole.isLog == m_whole.isLog &&
                           whole.isPhoto == m_whole.isPhoto;
    m_shown = view;
    if (!turnsPage) {
        m_whole = whole;
        m_hasScale = false;
        m_picture = {};
        m_view->setPictures(m_picture);
    }
    if (hasCells &&
        (!before || before.pageRows() != matrix.pageRows() || before.cols() != matrix.cols()))
        m_viewport.reset(matrix.pageRows(), matrix.cols(), false);
    m_view->setVisible(hasCells && view.form == Form::AsPicture);
    for (PictureHeadings *headings : {m_rowHeadings, m_columnHeadings})
        headings->present(m_view->isHidden() ? Matrix() : matrix);
    if (m_plot && !turnsPage)
        m_plot->hide();
    place();
    if (hasCells)
        view.form == Form::AsPicture ? draw() : plot(name);
}

void MatrixFigure::draw()
{
    struct Drawn {
        Picture whole, shown;
    };
    m_task.take(m_painter.start<Drawn>(
        {},
        [whole = m_whole, hasScale = m_hasScale, page = m_shown.page](const Call &call,
                                                                      Drawn &drawn) {
            const auto summarize = [&](Picture &picture) {
                return ga_summarize(picture.surface(), call.observer, &picture.summary, call.error);
            };
            drawn.whole = whole;
            if (!hasScale && summarize(drawn.whole) != GA_OK)
                return call.error->status;
            Picture &shown = drawn.shown = drawn.whole;
            if (shown.isPhoto)
                return GA_OK;
            if (whole.matrix.pages() > 1 &&
                (cutPage(call, page, shown) != GA_OK || summarize(shown) != GA_OK))
                return call.error->status;
            return ga_heat_map_create(shown.surface(), drawn.whole.summary, call.observer,
                                      into(shown.heatMap, ga_heat_map_free), call.error);
        },
        [this](Drawn drawn) {
            m_whole = std::move(drawn.whole);
            m_hasScale = true;
            m_picture = std::move(drawn.shown);
            m_view->setPictures(m_picture);
        }));
}

void MatrixFigure::plot(const QString &name)
{
    const Matrix &matrix = m_whole.matrix;
    const bool goesThrough = matrix.pages() > 1 && m_shown.showsAllPages(matrix);
    const bool isCut = matrix.pages() > 1 && !goesThrough;
    const bool isRow = matrix.pageRows() == 1;
    const qint64 first = m_shown.firstColumn;
    const QString columns = isRow || matrix.cols() <= mostLines
                                ? QString(":")
                                : QString("%1:%2").arg(first + 1).arg(first + mostLines);
    const QString page = isCut ? ", " + QString::number(m_shown.page + 1) : QString();
    const QString title = columns == ":" && !isCut ? name : name + "(:, " + columns + page + ')';
    const QString along = goesThrough ? "page" : isRow ? "column" : "row";
    m_task.take(m_painter.start<Lines>(
        {},
        [whole = m_whole, isCut, view = m_shown](const Call &call, Lines &lines) {
            Picture picture = whole;
            if (isCut && cutPage(call, view.page, picture) != GA_OK)
                return call.error->status;
            return outline(call, picture, view.firstColumn, lines);
        },
        [this, title, along, labels = labelsOf(matrix, !isRow, mostAxisLabels)](Lines lines) {
            if (!m_plot)
                m_plot = new MatrixPlot(this);
            if (m_isCompact)
                m_plot->hideTitleRow();
            place();
            m_plot->show();
            m_plot->present(title, along, labels, m_isCompact, std::move(lines));
        }));
}

// Cells stay square, unless that would leave only a sliver.
void MatrixFigure::place()
{
    if (m_plot)
        m_plot->setGeometry(rect());
    const Matrix &matrix = m_whole.matrix;
    if (!matrix)
        return;
    const QSize strip(1, colourScaleHeight(fontMetrics()));
    const double most = m_whole.isPhoto ? mostOblongPhoto : mostOblong;
    const double shape =
        std::clamp(static_cast<double>(matrix.cols()) / static_cast<double>(matrix.pageRows()),
                   1 / most, most);
    const QSize margin(m_rowHeadings->sizeHint().width(), m_columnHeadings->sizeHint().height());
    const QSize cells =
        QSizeF(shape, 1).scaled(size() - strip - margin, Qt::KeepAspectRatio).toSize();
    const int left = (width() + margin.width() - cells.width() - strip.width()) / 2;
    m_view->setGeometry({{left, margin.height()}, cells + strip});
    m_rowHeadings->setGeometry(left - margin.width(), margin.height(), margin.width(),
                               cells.height());
    m_columnHeadings->setGeometry(left, 0, cells.width(), margin.height());
}

void MatrixFigure::resizeEvent(QResizeEvent * /*event*/)
{
    place();
}
