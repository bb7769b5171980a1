#include "ui/widgets/matrix_tab.h"
#include "gpuarith.h"

#include "ui/model/roles.h"
#include "ui/model/text.h"
#include "ui/widgets/actions.h"
#include "ui/widgets/grid_view.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/welcome_page.h"

namespace
{

QString summaryLine(const ga_summary &summary, ga_dtype dtype)
{
    const int digits = dtype == GA_INT32 ? 10 : 6;
    QStringList parts;
    if (summary.finite > 0) {
        parts << "min " + text::number(summary.min, digits)
              << "max " + text::number(summary.max, digits)
              << "mean " + text::number(summary.mean, digits);
    }
    if (summary.nans > 0)
        parts << text::count(summary.nans) + " NaN";
    if (summary.infinities > 0)
        parts << text::count(summary.infinities) + " infinite";
    return (ga_dtype_is_complex(dtype) ? "Magnitudes: " : "") + text::dotted(parts);
}

} // namespace

MatrixTab::MatrixTab(Workbench &bench, const Actions &actions)
    : m_bench(bench), m_model(new MatrixModel(bench.workspace())), m_grid(new GridView(m_model)),
      m_name(new Label), m_detail(new Label({}, Label::Faint)),
      m_summary(new Label({}, Label::Faint))
{
    m_editMenu = new QMenu("&Edit", this);
    m_editMenu->addActions({actions.paste, actions.rename, actions.remove});
    addWidget(scrolling(new WelcomePage(actions)));
    addWidget(makePage(actions));
    setFocusProxy(m_grid);

    const Workspace *workspace = &bench.workspace();
    connect(&bench.matrixSelection(), &QItemSelectionModel::currentChanged, this,
            &MatrixTab::showCurrent);
    connect(workspace, &Workspace::replaced, this, [this](const QModelIndex &entry) {
        if (entry == m_bench.matrixSelection().currentIndex())
            showCurrent();
    });
    connect(workspace, &Workspace::changed, this, &MatrixTab::describe);
    connect(workspace, &Workspace::cellEdited, this, &MatrixTab::summarize);
}

QWidget *MatrixTab::makePage(const Actions &actions)
{
    m_grid->setAccessibleName("Cells");
    m_name->setFont(theme::font(1.5, true));
    m_detail->elide();
    m_summary->setObjectName("summary");
    auto *pager = new Pager(*m_model);
    connect(pager, &Pager::turned, m_grid, &GridView::goTo);

    auto *head = new QHBoxLayout;
    head->setSpacing(12);
    head->addWidget(m_name);
    head->addWidget(m_detail, 1);
    head->addWidget(pager);
    head->addWidget(buttonFor(actions.save, "Save as…"));

    auto *page = new QWidget;
    auto *layout = new QVBoxLayout(page);
    layout->setContentsMargins(pageMargins);
    layout->setSpacing(10);
    layout->addLayout(head);
    layout->addWidget(m_grid, 1);
    layout->addWidget(m_summary);
    return page;
}

void MatrixTab::showCurrent()
{
    const QModelIndex entry = m_bench.matrixSelection().currentIndex();
    m_model->show(entry);
    m_grid->fitColumns();
    m_grid->goTo({});
    setCurrentIndex(entry.isValid() ? 1 : 0);
    m_summary->clear();
    describe();
    summarize();
}

void MatrixTab::describe()
{
    const QModelIndex entry = m_bench.matrixSelection().currentIndex();
    m_name->setText(entry.data().toString());
    m_detail->setText(entry.data(DetailRole).toString());
}

void MatrixTab::summarize()
{
    Engine::cancel(m_summaryTask);
    if (!m_model->matrix())
        return;
    const Matrix matrix = *m_model->matrix();
    m_summaryTask = m_bench.engine().start<ga_summary>(
        {},
        [matrix](const Call &call, ga_summary &summary) {
            ga_surface surface{};
            surface.matrix = matrix.get();
            return ga_summarize(surface, call.observer, &summary, call.error);
        },
        [this, dtype = matrix.dtype()](ga_summary summary) {
            m_summary->setText(summaryLine(summary, dtype));
        });
}
