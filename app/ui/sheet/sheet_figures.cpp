#include "ui/sheet/sheet_figures.h"

#include "ui/common/text.h"
#include "ui/session/colour_scale.h"
#include "ui/sheet/sheet_view.h"

class ValueScale : public QWidget
{
public:
    ValueScale() { setFixedHeight(colourScaleHeight(QFontMetrics(theme::font(0.9)))); }

    // The colours and labels of a heat map depend on the summary alone, so one cell will do.
    void span(const ga_summary &summary)
    {
        if (ga_matrix_create(1, 1, GA_FLOAT64, nullptr, m_picture.matrix.receive(), nullptr) ==
            GA_OK)
            ga_heat_map_create(m_picture.surface(), summary, nullptr,
                               into(m_picture.heatMap, ga_heat_map_free), nullptr);
        m_picture.summary = summary;
        update();
    }

protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        const QRectF bar =
            paintLegend(painter, m_picture.summary, QRectF(0, 0, width(), 0), palette());
        if (m_picture.heatMap && m_picture.summary.finite > 0)
            paintColourScale(painter, m_picture, bar);
    }

private:
    Picture m_picture;
};

namespace
{

QString figures(const std::optional<ga_summary> &summary, ga_dtype dtype)
{
    if (!summary)
        return "counting…";
    const ga_dtype_info &type = *ga_dtype_info_of(dtype);
    const int digits = type.is_integer ? type.digits : 6;
    QStringList parts;
    if (summary->finite > 0) {
        parts << (type.is_complex ? "magnitudes: min " : "min ") +
                     text::number(summary->min, digits)
              << "max " + text::number(summary->max, digits)
              << "mean " + text::number(summary->mean, digits);
    }
    if (!type.is_integer)
        parts << (summary->nans > 0 ? text::count(summary->nans) : "no") + " NaN";
    if (summary->infinities > 0)
        parts << text::count(summary->infinities) + " infinite";
    return text::dotted(parts);
}

bool isPart(const SheetView &sheet)
{
    return cellCount(sheet.selection()) > 1 && (!sheet.hasWholeRows() || !sheet.hasWholeColumns() ||
                                                sheet.cells().matrix()->pages() > 1);
}

} // namespace

SheetFigures::SheetFigures(Engine &engine, MatrixModel &model, const SheetView &sheet)
    : m_model(model), m_sheet(sheet), m_whole(engine, [this] { showWhole(); }),
      m_selected(engine, [this] { showSelection(); }), m_scale(new ValueScale)
{
    m_selectedLine->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_scale->hide();
    setLayout(vbox({m_scale, hbox({m_wholeLine, {m_selectedLine, 1}}, 24)}, 6));
}

void SheetFigures::recount()
{
    m_whole.clear();
    m_selected.clear();
    if (const Matrix *matrix = m_model.matrix())
        m_whole.start(*matrix, {0, 0, matrix->rows(), matrix->cols()});
    recountSelection();
}

void SheetFigures::recountSelection()
{
    m_selected.clear();
    if (m_model.matrix() && isPart(m_sheet))
        m_selected.start(*m_model.matrix(), m_sheet.selectedCells());
    else
        showSelection();
}

void SheetFigures::pause()
{
    m_whole.pause();
    m_selected.pause();
}

void SheetFigures::resume()
{
    if (m_whole.isPaused())
        recount();
    else if (m_selected.isPaused())
        recountSelection();
}

void SheetFigures::setColoured(bool isColoured)
{
    m_isColoured = isColoured;
    m_scale->setVisible(isColoured);
    m_model.setColourScale({});
    showWhole();
}

// While it counts, the colours keep to the scale that they had.
void SheetFigures::showWhole()
{
    if (!m_model.matrix())
        return;
    const std::optional<ga_summary> &summary = m_whole.summary();
    m_wholeLine->setText((m_model.matrix()->pages() > 1 ? "All pages: " : "") +
                         figures(summary, m_model.matrix()->dtype()));
    if (summary && m_isColoured) {
        m_scale->span(*summary);
        m_model.setColourScale(summary);
    }
}

void SheetFigures::showSelection()
{
    const ga_area block = m_sheet.selection();
    if (!m_model.matrix() || cellCount(block) == 1)
        m_selectedLine->clear();
    else if (isPart(m_sheet))
        m_selectedLine->setText(text::size(block.rows, block.cols) + " selected: " +
                                figures(m_selected.summary(), m_model.matrix()->dtype()));
    else
        m_selectedLine->setText("All " + text::count(cellCount(block), "cell") + " selected");
}
