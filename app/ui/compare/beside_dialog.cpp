#include "ui/compare/beside_dialog.h"

#include "ui/common/text.h"
#include "ui/session/report.h"

#include <QHeaderView>
#include <QIdentityProxyModel>

namespace
{

constexpr QSize dialogSize(940, 680);
constexpr int nameWidth = 170;
constexpr int changeWidth = 150;

// The history with each run in one line, which tells runs of one expression apart.
class RunLines : public QIdentityProxyModel
{
public:
    RunLines(History &history, QObject *parent) : QIdentityProxyModel(parent), m_history(history)
    {
        setSourceModel(&history);
    }

    QVariant data(const QModelIndex &index, int role) const override
    {
        if (!index.isValid() || role != Qt::DisplayRole)
            return QIdentityProxyModel::data(index, role);
        const Run &run = m_history.at(index.row());
        return text::dotted({text::clock(run.time), run.request.title(), run.side(1).label});
    }

private:
    const History &m_history;
};

QComboBox *makePicker(const QString &name, QAbstractItemModel *runs, int row)
{
    auto *picker = described(new QComboBox, name);
    picker->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    picker->setModel(runs);
    picker->setCurrentIndex(row);
    return picker;
}

void addHeading(QTreeWidget &table, const QString &title)
{
    auto *item = new QTreeWidgetItem(&table, {title});
    item->setFont(0, theme::font(1.05, true));
    item->setTextAlignment(0, Qt::AlignLeft | Qt::AlignBottom);
    item->setSizeHint(
        0, {0, table.fontMetrics().height() * (table.topLevelItemCount() > 1 ? 4 : 3) / 2});
}

void addRow(QTreeWidget &table, const ga_contrast_row &row)
{
    const auto shown = [](const char *value) { return *value ? QString(value).simplified() : "–"; };
    const QString change = *row.change || !row.differs ? row.change : "differs";
    auto *item =
        new QTreeWidgetItem(&table, {row.name, shown(row.values[0]), shown(row.values[1]), change});
    const QPalette palette = table.palette();
    const QColor accent = theme::accent(palette);
    item->setSizeHint(0, {0, table.fontMetrics().height() + 6});
    item->setForeground(0, theme::faintText(palette));
    item->setForeground(3, row.differs ? palette.text().color() : theme::faintText(palette));
    for (int column : {1, 2}) {
        item->setToolTip(column, text::toolTip(row.values[column - 1]));
        item->setFont(column, theme::font(1, row.differs));
    }
    for (int column = 0; row.differs && column < table.columnCount(); column++)
        item->setBackground(column, theme::blend(palette.base().color(), accent, 0.12));
}

} // namespace

BesideDialog::BesideDialog(History &history, int row, QWidget *parent)
    : PageDialog(parent, "Two runs side by side"), m_history(history), m_pickers()
{
    auto *runs = new RunLines(history, this);
    const int older = std::min(row + 1, history.rowCount() - 1);
    m_pickers = {makePicker("First run", runs, older), makePicker("Second run", runs, older - 1)};
    m_table->setHeaderLabels({"", "First run", "Second run", "Change"});
    m_table->setHeaderHidden(true);
    m_table->setRootIsDecorated(false);
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setSelectionMode(QAbstractItemView::NoSelection);
    m_table->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    QHeaderView *columns = m_table->header();
    columns->setStretchLastSection(false);
    columns->resizeSection(0, nameWidth);
    columns->setSectionResizeMode(1, QHeaderView::Stretch);
    columns->setSectionResizeMode(2, QHeaderView::Stretch);
    columns->resizeSection(3, changeWidth);

    m_onlyDifferences->setCheckable(true);
    m_onlyDifferences->setAutoDefault(false);
    // The pickers head their columns.
    QBoxLayout *pickers = hbox({{m_pickers[0], 1}, {m_pickers[1], 1}}, usualSpacing,
                               {nameWidth - 6, 0, changeWidth + 12, 0});
    layOut(dialogSize, vbox({m_banner, pickers, {m_table, 1}}, 10), {m_onlyDifferences});
    for (const QComboBox *picker : m_pickers)
        connect(picker, indexChanged, this, &BesideDialog::refresh);
    connect(&history, &History::dataChanged, this, &BesideDialog::refresh);
    connect(m_onlyDifferences, &QPushButton::toggled, this, &BesideDialog::refresh);
    refresh();
}

void BesideDialog::refresh()
{
    const Report first(m_history.at(m_pickers[0]->currentIndex()));
    const Report second(m_history.at(m_pickers[1]->currentIndex()));
    m_table->clear();
    std::shared_ptr<ga_contrast> contrast;
    if (ga_error error{}; ga_contrast_create(first.get(), second.get(),
                                             into(contrast, ga_contrast_free), &error) != GA_OK) {
        m_banner->present(Badge::failure, error.message, {});
        return;
    }
    m_banner->present(Badge::information, contrast->headline, contrast->detail);
    QString group;
    for (size_t i = 0; i < contrast->count; i++) {
        const ga_contrast_row &row = *contrast->rows[i];
        if (m_onlyDifferences->isChecked() && !row.differs)
            continue;
        if (std::exchange(group, row.group) != row.group)
            addHeading(*m_table, group);
        addRow(*m_table, row);
    }
}
